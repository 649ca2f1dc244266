import pytest

from worklore.workspace.links import LinkResolver

FOLDER = "tasks/archive/2026-03/03-01-a"


@pytest.fixture
def resolve(project):
    project.task("archive/2026-03/03-01-a", prd="# A\n\n## Goal")
    project.task("archive/2026-02/02-01-b", prd="# B")
    project.write(f"{FOLDER}/设计 稿.md", "# 设计")
    project.write("spec/backend/index.md", "# Backend")
    project.write("../src/app.py", "")
    project.write("../.git/config", "")
    project.write("../../outside.md", "")
    workspace = project.read()
    owner = workspace.sources["task-03-01-a"]
    return lambda link: LinkResolver(workspace).resolve(link, f".worklore/{FOLDER}/prd.md", owner)


@pytest.mark.parametrize(
    ("link", "item", "heading"),
    [
        ("#goal", "task-03-01-a", "goal"),
        ("./%E8%AE%BE%E8%AE%A1%20%E7%A8%BF.md#设计", "task-03-01-a", "设计"),
        ("../../spec/backend/index.md", "spec-backend-index", None),
        ("..\\..\\spec\\backend", "spec-backend-index", None),
        (".worklore/spec/backend/index.md:3", "spec-backend-index", None),
        ("/.worklore/spec/backend/index.md#L3-L5", "spec-backend-index", None),
        ("../02-01-b/prd.md#b", "task-02-01-b", "b"),
        (".worklore/tasks/02-01-b/", "task-02-01-b", None),
    ],
)
def test_links_survive_archiving_and_may_start_at_the_top(resolve, link, item, heading):
    target = resolve(link)
    assert (target.kind, target.item.id, target.heading) == ("page", item, heading)
    assert not target.missing_heading


@pytest.mark.parametrize(
    ("link", "fragment"), [("../../../src/app.py", None), ("src/app.py:12", "L12")]
)
def test_a_link_to_a_repository_file(resolve, link, fragment):
    assert resolve(link)[:4] == ("file", "src/app.py", None, fragment)


@pytest.mark.parametrize(
    "link",
    [
        *("", "gone.md", "/home/ana/a.md", "C:\\a.md", "file:///a.md", "javascript:alert(1)"),
        *("../../../../../../outside.md", ".git/config", "a%00b", pytest.param("x" * 5000, id="x")),
    ],
)
def test_other_links_are_dead(resolve, link):
    assert resolve(link).kind == "dead"


def test_a_dead_link_in_history_is_a_note_at_its_line(project):
    project.task("a", prd="# A\n\n[web](https://example.com)\n[gone](gone.md)\n\n`[code](x.md)`")
    assert [each[:4] for each in project.check()] == [
        (".worklore/tasks/a/prd.md", 4, "note", "dead-link")
    ]


def test_a_symlink_out_of_the_repository_is_not_read(project):
    private = project.write("../../private.md", "Private")
    project.write("sources/kept.md", "[x](leak.md)")
    try:
        (project.root / "sources/leak.md").symlink_to(private)
    except OSError:
        pytest.skip("This account cannot make symbolic links.")
    (project.root / "sources/loop").symlink_to(project.root / "sources")
    assert list(project.read().sources) == ["kept"]
    assert [each.code for each in project.check()] == ["dead-link", "outside-repository"]
