"""The settings that turn the hooks' two jobs off."""

import os

from worklore.repo.root import SETTINGS_NAME, Root


def switches(root: Root) -> tuple[bool, bool]:
    """Whether to capture, and to recall. Raises WorkloreError if those settings are wrong."""
    if os.environ.get("WORKLORE_HOOKS") == "0":
        return False, False
    file = root.path / SETTINGS_NAME
    lines = file.read_bytes().splitlines() if file.is_file() else []
    # Most settings mention neither, and checking them properly takes ten times the hook's time.
    said = b"".join(line.partition(b"#")[0] for line in lines).lower()
    if b"capture" not in said and b"recall" not in said:
        return True, True
    import tomllib

    try:
        fields = tomllib.loads(file.read_text("utf-8-sig"))
        captures = _switch(fields.get("capture", {}), "enabled")
        return captures, _switch(fields.get("recall", {}), "hooks")
    except ValueError:
        from worklore.diagnostics import WorkloreError

        raise WorkloreError(f"{root.relative(file)} is invalid. Run `worklore check`.") from None


def _switch(section: object, key: str) -> bool:
    value = section.get(key, True) if isinstance(section, dict) and {*section} <= {key} else None
    if not isinstance(value, bool):
        raise ValueError(key)
    return value
