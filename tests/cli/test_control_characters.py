import re

from support.project import journal_block

NASTY = "Otter \x1b]0;T\x07 \x1b[2J \x1b[31mred\x1b[0m \x9b1A \x08 &#27;[2J"
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def test_no_output_holds_a_character_that_a_terminal_would_obey(repo):
    fields = {"title": NASTY, "summary": NASTY, "next_steps": [NASTY], "status": NASTY}
    repo.record("s-1", NASTY, **fields, commits=[repo.commit(NASTY)], paths=[NASTY])
    repo.journal(journal_block(1, NASTY, summary=NASTY))
    repo.task("03-01-a", prd=NASTY, title=NASTY, assignee=NASTY)
    repo.write("sources/log.md", f"# {NASTY}\n\n{NASTY}")
    repo.page("rule-a", f'{NASTY} [src: log "Otter"].\n\n{NASTY}', ["log"], title=NASTY)
    repo.commit(NASTY)
    commands = "list, show s-1 --json, search otter, evidence otter, context, source list, digest"
    commands += " --since 2026-01-01, wiki read rule-a, check --notes --since HEAD~1, render"
    commands += ", build --no-search --site-dir out"
    outputs = {}
    for command in commands.split(", "):
        done = repo.run(*command.split())
        # MkDocs colours its own warnings.
        outputs[command] = re.sub(
            r"\x1b\[33m(WARNING.*?)\x1b\[0m", r"\1", done.stdout + done.stderr
        )
    outputs["error"] = repo.run("show", NASTY, status=1).stderr
    for folder in (repo.path / "out", repo.root / ".cache/views"):
        files = (
            each for each in folder.rglob("*") if each.suffix in (".html", ".txt", ".md", ".xml")
        )
        outputs |= {file: file.read_text("utf-8") for file in files}

    assert [name for name, text in outputs.items() if CONTROL.search(text)] == []
    assert "Otter ␛]0;T␇ ␛[2J red" in outputs["list"]
