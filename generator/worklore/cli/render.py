"""`worklore render`."""

from pathlib import Path

import click

from worklore.cli.shell import current_root, json_option, print_json, root_option, warn
from worklore.diagnostics import plural


@click.command("render")
@click.option("--out", metavar="DIR", type=Path, help="Default: .cache/views in the workspace.")
@json_option
@root_option
def command(out: Path | None, as_json: bool) -> None:
    """Write index.md, journal-N.md and the wiki's log.md as reading views."""
    from worklore.recording.views.writing import write_views
    from worklore.workspace.reader import read_workspace
    from worklore.workspace.trellis.config import read_trellis_config

    root = current_root()
    config, workspace = read_trellis_config(root), read_workspace(root)
    views = write_views(workspace, config.max_journal_lines, out)
    for warning in config.warnings:
        warn(f"warning: {warning}")
    if broken := {each.path for each in workspace.diagnostics if each.severity == "error"}:
        warn(f"warning: {plural(len(broken), 'file')} could not be read. Run `worklore check`.")
    if as_json:
        print_json({**views._asdict(), "folder": str(views.folder)})
    else:
        sessions = plural(len(workspace.sessions), "session")
        click.echo(f"Wrote {plural(len(views.files), 'view')} of {sessions} to {views.folder}")
