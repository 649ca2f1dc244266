"""The scripts and styles that a site publishes under `assets/worklore/`."""

from importlib.util import find_spec
from pathlib import Path

from worklore.diagnostics import WorkloreError

PUBLISHED_UNDER = "assets/worklore"


def asset_files(*, mermaid: bool) -> dict[str, Path]:
    """Each published path with the file to copy there. Mermaid, at 3.5 MB, only if asked."""
    own = _package_folder("worklore_theme") / PUBLISHED_UNDER
    files = {
        path.relative_to(own).as_posix(): path for path in sorted(own.rglob("*")) if path.is_file()
    }
    files["vendor/d3.js"] = _package_folder("xstatic.pkg.d3") / "data/d3.js"
    # hatch_build.py puts it in the wheel, except on an Intel Mac with Python 3.11.
    if mermaid and (vendor := find_spec("worklore_vendor")):
        folder, *_ = vendor.submodule_search_locations or []
        files["vendor/mermaid.js"] = Path(folder, "mermaid.js")
    return {f"{PUBLISHED_UNDER}/{name}": path for name, path in files.items()}


def _package_folder(package: str) -> Path:
    """Found without importing the package, since only its data is wanted."""
    try:
        spec = find_spec(package)
    except ModuleNotFoundError:
        spec = None
    if spec is None or spec.origin is None:
        raise WorkloreError(
            f"The site needs the package {package}, which is missing. "
            "Install Worklore again, with its dependencies."
        )
    return Path(spec.origin).parent
