"""Tells a prompt that names no subject. A hook asks this first, so it imports next to nothing."""

# Words of courtesy, assent and routine chores. A prompt made only of these is about nothing.
_WORDS = """
    a add again ah ahead all also an and any are awesome build can carry change changes check code
    commit continue cool could did do done error errors excellent failing file files fine finish
    fix for from go going good got great hello help here hey hi hmm i if is it it's just keep
    let's lets lgtm lint linter look looks lot me more morning much my need next nice no nope now
    of oh ok okay on once one open pass passing perfect please pls pr proceed push redo rerun rest
    resume revert review right run same see so sounds start status step still stop suite sure test
    tests thank thanks that that's the them then these this those thx to try undo unit up us very
    wait want we well what what's with work works would yeah yep yes you your
"""
_CHINESE = """
    没问题 下一步 谢谢 多谢 感谢 辛苦 继续 接着 好的 可以 不错 收到 明白 你好 麻烦 帮我 一下
    一遍 一次 重新 重试 运行 执行 单元 测试 提交 推送 代码 检查 修复 开始 完成 所有 全部 然后
    现在 这个 那个 这样 问题 看看 同意 确认 好 行 对 是 嗯 不 请 跑 再 试 改 做 下 把 并
    就 先 都 你 我 的 了 吧 啊 吗 呢 哦 啦
"""
ROUTINE_WORDS = frozenset(_WORDS.split())
_LONGEST = 200


def is_small_talk(prompt: str) -> bool:
    """True of "thanks", "run the tests", "继续", and a slash command with nothing after it."""
    if len(prompt) > _LONGEST:
        return False
    text = prompt.strip().lower().replace("’", "'")
    if text.startswith("/") and "/" not in text[1:] and len(text.split()) == 1:
        return True
    for word in _CHINESE.split():
        text = text.replace(word, " ")
    letters = "".join(each if each.isalpha() or each == "'" else " " for each in text)
    return ROUTINE_WORDS.issuperset(letters.split())
