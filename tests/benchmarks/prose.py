"""Seeded filler text whose word frequencies follow Zipf's law, as real writing does."""

import itertools
import random

ENGLISH = """the to a of and in is for that it with on now when not from by as was after before each
test fix add file error cache request user build retry index query config session update remove
value check server client queue worker timeout schema migration token page order export import
handler route field table column lock thread batch stream parser event payload header response
deploy release branch merge review rollback latency memory limit default option flag path folder
invoice account permission upload download search filter sort cursor snapshot replica shard metric
alert trace backoff deadline checksum encoding locale timezone fixture regression benchmark"""
CHINESE = """的 了 在 和 后 时 修复 测试 增加 配置 请求 缓存 用户 接口 数据 文件 错误 超时 重试
队列 索引 查询 导出 导入 订单 权限 日志 部署 发布 分支 合并 回滚 延迟 内存 限制 默认 路径 字段
迁移 校验 解析 事件 响应 上传 下载 搜索 过滤 排序 快照 副本 监控 告警 编码 时区 性能 并发 事务"""
HAN = """数据库表单页面服务器端客户请求响应网络连接读写存储文件目录任务队列消息通知状态更新删除
创建查询索引缓存配置参数环境变量版本分支提交合并冲突测试覆盖构建发布回滚监控日志错误异常恢复
安全权限认证加密签名时间周期计划调度资源内核线程进程锁步批量流式压缩解码格式模板组件样式布局
输入出路由代理节点集群容量负载均衡备份同异结果规则策略条件范围边界接口协议对象类型函方法"""
SYLLABLES = [c + v + end for c in "bcdfghlmnprstvw" for v in "aeiou" for end in ("", "n", "r")]


class Vocabulary:
    """Words in order of rank: the word of rank r is drawn with a weight of 1/r."""

    def __init__(self, rng: random.Random, words: list[str]) -> None:
        self.rng = rng
        self.words = list(dict.fromkeys(words))
        ranks = range(1, len(self.words) + 1)
        self.weights = list(itertools.accumulate(1 / rank for rank in ranks))

    def draw(self, count: int) -> list[str]:
        return self.rng.choices(self.words, cum_weights=self.weights, k=count)


class Prose:
    """Common words are real; the long tail is invented, so that indexes grow as they do in use."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        invented = ["".join(rng.choices(SYLLABLES, k=rng.randint(2, 3))) for _ in range(30_000)]
        characters = "".join(HAN.split())
        pairs = ["".join(rng.choices(characters, k=2)) for _ in range(8_000)]
        self.english = Vocabulary(rng, ENGLISH.split() + invented)
        self.chinese = Vocabulary(rng, CHINESE.split() + pairs)
        self.names = Vocabulary(rng, ENGLISH.split()[22:] + invented[:2_000])

    def identifier(self, separator: str = "_") -> str:
        return separator.join(self.names.draw(2))

    def phrase(self, length: int, chinese: bool) -> str:
        if not chinese:
            return " ".join(self.english.draw(length)).capitalize()
        words = self.chinese.draw(length)
        if length > 3 and self.rng.random() < 0.4:
            words[length // 2] = f" {self.names.draw(1)[0]} "
        return "".join(words)

    def paragraph(self, sentences: int, chinese: bool) -> str:
        stop = "。" if chinese else ". "
        phrases = (self.phrase(self.rng.randint(7, 14), chinese) for _ in range(sentences))
        return (stop.join(phrases) + stop).strip()

    def table(self, chinese: bool) -> str:
        rows = [
            f"| `{self.identifier()}` | {self.rng.randint(1, 999)} | {self.phrase(3, chinese)} |"
            for _ in range(self.rng.randint(2, 4))
        ]
        return "\n".join(["| Name | ms | Result |", "|---|---:|---|", *rows])

    def code(self) -> str:
        name, first, second = (self.identifier() for _ in range(3))
        number = self.rng.randint(2, 500)
        return self.rng.choice(
            [
                f"```python\ndef {name}({first}):\n    if len({first}) > {number}:\n"
                f'        raise ValueError("{second}")\n    return sorted({first})\n```',
                f"```typescript\nexport async function {name}(id: string) {{\n"
                f"  const rows = await {first}(id, {number});\n"
                f"  return rows.map({second});\n}}\n```",
                f'```bash\nfor file in {first}/*; do\n  {name} --limit {number} "$file"\ndone\n```',
            ]
        )
