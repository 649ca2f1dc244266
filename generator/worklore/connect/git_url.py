"""The git URL that another machine can install Worklore from. It never holds credentials."""

import json
import re
from importlib.metadata import PackageNotFoundError, distribution

from worklore.diagnostics import WorkloreError

# No query string, since tokens travel there, and nothing that pip reads as the end of a URL.
_URL = re.compile(
    r"(?P<scheme>https?|ssh|git)://(?:(?P<user>[^/]*)@)?"
    r"(?P<rest>[\w.-]+(?::\d+)?/[\w.~%+/@-]+(?:#subdirectory=[\w./-]+)?)"
)
_SCP_STYLE = re.compile(r"^(git@[\w.-]+):/?")


def checked_git_url(text: str) -> str:
    """A URL that the user typed, in the form pip takes after `git+`."""
    match = _URL.fullmatch(_SCP_STYLE.sub(r"ssh://\1/", text.strip().removeprefix("git+")))
    # Neither message repeats the text, which may hold a token.
    if not match:
        raise WorkloreError(
            "That is not a git URL that Worklore can be installed from. "
            "Use the form https://HOST/OWNER/REPOSITORY.git, with an optional @TAG or @COMMIT."
        )
    if match[0] != _without_credentials(match):
        raise WorkloreError(
            "The git URL holds a user name, password or token, which would be committed. "
            "Give the URL without it."
        )
    return match[0]


def installed_git_url() -> str | None:
    """The remote repository and commit that this copy was installed from, if there is one."""
    try:
        origin = json.loads(distribution("worklore").read_text("direct_url.json") or "{}")
    except PackageNotFoundError:
        return None
    vcs = origin.get("vcs_info", {})
    if vcs.get("vcs") != "git":
        return None
    folder = f"#subdirectory={origin['subdirectory']}" if "subdirectory" in origin else ""
    match = _URL.fullmatch(f"{origin['url']}@{vcs['commit_id']}{folder}")
    return _without_credentials(match) if match else None


def _without_credentials(url: re.Match[str]) -> str:
    shared_account = url["scheme"] == "ssh" and url["user"] == "git"
    return f"{url['scheme']}://{'git@' if shared_account else ''}{url['rest']}"
