"""One tiny real run, with a run's own confinement, that proves that Claude can write."""

from worklore.maintainer.assignment import Allowance, Assignment, Report
from worklore.maintainer.readiness import missing_claude, note_probe
from worklore.repo.root import Root
from worklore.wiki.landing import why_unwritable
from worklore.workspace.settings import read_settings

_MOST = Allowance(dollars=0.25, seconds=120)


def probe(root: Root) -> Report:
    """The wiki is not touched. `status` remembers a failure until the next probe."""
    settings = read_settings(root).maintainer
    if reason := missing_claude() or why_unwritable(root):
        return Report(error=reason)
    from worklore.maintainer.claude import ask_claude
    from worklore.maintainer.watched_folder import WatchedFolder

    allowance = Allowance(
        min(_MOST.dollars, settings.max_cost_usd), min(_MOST.seconds, settings.timeout_seconds)
    )
    caps = {"max_turns": 4, "max_cost_usd": allowance.dollars, "timeout_seconds": allowance.seconds}
    with WatchedFolder() as folder:
        pages = folder.path / "pages"
        pages.mkdir()
        prompt = f"Your working folder is {folder.path}.\n\nWrite the word ok to pages/probe.md."
        instructions = "This is a test of your tools. Do the one thing asked, then stop."
        assignment = Assignment(instructions, prompt, settings.model_copy(update=caps), allowance)
        report = ask_claude(folder, assignment)
        if not any(pages.iterdir()):
            report.fail("Claude answered, but wrote no file.", "outside")
    if root.path.is_dir():
        note_probe(root, report.error)
    return report
