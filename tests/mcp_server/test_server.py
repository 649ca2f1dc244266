"""A real MCP client talks to `worklore mcp` over standard input and output."""

import os
import sys
from contextlib import contextmanager
from functools import partial

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.types import Implementation

from support.project import Project
from worklore.connect.agents.settings_files import READ_ONLY_TOOLS

READERS = {
    *("get_context", "search_memory", "explain_code", "read_source"),
    *("query_project_evidence", "find_related"),
    *("wiki_list_pages", "wiki_read_page", "wiki_backlog"),
}


class Agent:
    def __init__(self, project, portal, client):
        self.project = project
        self.tools = portal.call(client.list_tools).tools
        self.result = partial(portal.call, client.call_tool)

    def call(self, tool, **arguments):
        result = self.result(tool, arguments)
        assert not result.is_error, result.content
        return result.structured_content | {"shown": result.content[0].text}

    def refusal(self, tool, **arguments):
        result = self.result(tool, arguments)
        assert result.is_error
        return result.content[0].text


@contextmanager
def connected(project, **options):
    command = {"command": sys.executable, "args": ["-m", "worklore", "mcp"]}
    server = StdioServerParameters(**command, cwd=project.path, env=dict(os.environ))
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server, **options)) as client,
    ):
        yield Agent(project, portal, client)


@pytest.fixture(scope="module")
def agent(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("mcp") / "project")
    project.git("init", "--quiet", "--initial-branch=main")
    project.write("worklore.toml", "[maintainer]\nauto = false\n")
    project.write("sources/policy.md", "退款期限是 30 天。\n\nRefunds close after 30 days.")
    project.write("sources/long.txt", "Otters float.\n" * 1500 + "The end.")
    project.page("rule-refund", "A month [src: policy].", ["policy"], title="Refund window")
    project.record("s-1", title="Fix refunds", paths=["pay/refund.py"], next_steps=["Tell support"])
    project.commit()
    with connected(project) as agent:
        yield agent


def test_the_tools_and_which_of_them_write(agent):
    writes = {tool.name: not tool.annotations.read_only_hint for tool in agent.tools}
    assert writes == dict.fromkeys(READERS, False) | {
        "record_session": True,
        "wiki_propose": True,
        "update_project_state": True,
    }


def test_claude_code_may_use_exactly_the_reading_tools_unasked_and_is_shown_text(agent):
    assert set(READ_ONLY_TOOLS) == READERS
    name = Implementation(name="claude-code", version="2")
    with connected(agent.project, client_info=name) as claude:
        found = claude.result("search_memory", {"query": "refunds"})
    assert found.structured_content is None
    assert "Fix refunds" in found.content[0].text


def test_the_tools_answer_as_the_commands_do(agent):
    project = agent.project
    assert agent.call("get_context")["shown"] == project.run("context").stdout
    assert agent.call("search_memory", query="refund")["results"] == project.json(
        "search", "refund"
    )
    evidence = agent.call("query_project_evidence", query="退款期限")
    assert evidence["passages"] == project.json("evidence", "退款期限")
    assert "退款期限是 30 天。" in evidence["shown"]
    explained = agent.call("explain_code", path="pay")
    assert explained["results"] == project.json("why", "pay")
    assert explained["shown"].startswith("s-1  Fix refunds")
    assert agent.call("search_memory", path="pay")["shown"].startswith("s-1  Fix refunds")


def test_the_wiki_is_read_but_is_no_source(agent):
    assert [page["slug"] for page in agent.call("wiki_list_pages")["wiki_pages"]] == ["rule-refund"]
    page = agent.call("wiki_read_page", slug="rule-refund")
    assert (page["text"], page["citable"]) == ("A month [src: policy].", False)
    assert "not citable" in page["shown"]
    assert "never evidence" in agent.refusal("read_source", source_id="rule-refund")
    assert "is a source" in agent.refusal("wiki_read_page", slug="policy")


def test_long_results_are_paged(agent):
    first = agent.call("read_source", source_id="long")
    assert "page=2" in first["shown"]
    last = agent.call("read_source", source_id="long", page=first["next_page"])
    assert (last["text"][-8:], last["next_page"]) == ("The end.", None)
    pages = [agent.call("search_memory", query="refund", limit=1, page=n) for n in (1, 2)]
    both = agent.call("search_memory", query="refund", limit=2)
    assert pages[0]["results"] + pages[1]["results"] == both["results"]


def test_a_recorded_session_is_committed_and_found_at_once(agent):
    fields = {"title": "重试上传", "commits": ["HEAD"], "issues": [7], "idempotency_key": "once"}
    recorded = agent.call("record_session", **fields, body="Notes.", checkpoint=True)
    assert recorded["committed"]
    assert agent.project.git("status", "--porcelain") == ""
    assert agent.call("record_session", **fields)["id"] == recorded["id"]
    found = agent.call("search_memory", query="重试", issue=7)["results"]
    assert [hit["id"] for hit in found] == [recorded["id"]]


def test_an_unknown_argument_is_refused_rather_than_dropped(agent):
    assert "no `notes`" in agent.refusal("record_session", title="Work", notes="Kept?")


def test_a_decision_needs_real_sources(agent):
    def deciding(source_id):
        return {"confirmed_items": [{"text": "Keep 30 days.", "source_ids": [source_id]}]}

    before = agent.project.git("rev-parse", "HEAD")
    assert "No source has" in agent.refusal("update_project_state", **deciding("invented"))
    assert "wiki" in agent.refusal("update_project_state", **deciding("rule-refund"))
    assert "confirmed_items" in agent.refusal("update_project_state", confirmed_items=[])
    assert agent.project.git("status", "--porcelain") == ""
    recorded = agent.call("update_project_state", **deciding("policy"))
    assert agent.call("get_context")["sections"]["decisions"] == [recorded["id"]]
    assert (
        agent.project.git("-c", "core.quotepath=off", "diff", "--name-only", before)
        == (recorded["path"])
    )


def test_an_agent_in_another_worktree_records_there(agent, tmp_path):
    side = tmp_path / "side"
    agent.project.git("worktree", "add", "--quiet", "-b", "side", str(side))
    recorded = agent.call("record_session", title="Elsewhere", worktree=str(side))
    assert (side / recorded["path"]).exists()
    assert not (agent.project.path / recorded["path"]).exists()
    assert "not in a worktree" in agent.refusal("record_session", title="x", worktree=str(tmp_path))


def test_without_the_extra_it_says_how_to_install_it(project, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['mcp'] = None")
    done = project.run("mcp", status=1, env={"PYTHONPATH": str(tmp_path)})
    assert 'pip install ".[mcp]"' in done.stderr


def test_an_agent_updates_the_wiki(wiki):
    wiki.write("sources/terms.txt", "Otters float.\n" * 2000 + "The end.")
    with connected(wiki) as agent:
        batch = agent.call("wiki_backlog")
        assert "page=2" in batch["shown"]
        assert "The end." in agent.call("wiki_backlog", page=batch["pages"])["brief"]
        base = agent.call("wiki_read_page", slug="glossary")["digest"]

        def propose(text):
            pages = [{"slug": "glossary", "base": base, "text": text}]
            return agent.call("wiki_propose", source_ids=batch["source_ids"], pages=pages)

        assert "unquoted-claim" in propose("Otters float [src: terms].")["shown"]
        assert propose('Otters float [src: terms "Otters float"].')["status"] == "maintained"
        assert agent.call("wiki_backlog")["source_ids"] == []


def test_one_value_is_taken_for_a_list_and_other_mistakes_are_explained(repo):
    repo.write("sources/policy.md", "Thirty days.")
    with connected(repo) as agent:
        given = {"next_steps": "[ ] Oil, then paint", "tests": '["a", "b"]', "issues": 7}
        given |= {"body": None, "checkpoint": None}
        ids = [agent.call("record_session", title="T", commits="HEAD, 0123456", **given)["id"]]
        for items in ("No deploys", {"text": "A month", "source_ids": "policy"}):
            ids.append(agent.call("update_project_state", confirmed_items=items)["id"])
        said = agent.refusal("record_session", checkpoint="perhaps", issues=[True])

    first, own, cited = (repo.read().sources[id_].record for id_ in ids)
    assert (first.next_steps, first.tests) == (["[ ] Oil, then paint"], ["a", "b"])
    assert (first.issues, len(first.commits)) == (["7"], 2)
    assert [each.confirmed_items[0].source_ids for each in (own, cited)] == [[own.id], ["policy"]]
    assert "`title` is missing. Add it. `issues[0]` should be a valid string." in said
    assert "pydantic" not in said
