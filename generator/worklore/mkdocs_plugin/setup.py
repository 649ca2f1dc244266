"""Reads MkDocs' configuration for Worklore, and adjusts it."""

import os
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

from worklore.model.masking import mask
from worklore.model.settings import Language, Settings
from worklore.repo.root import Root, find_root
from worklore.site.build.assets import asset_files
from worklore.site.site import Host, Site
from worklore.site.templates import templates_for


def configured_root(config: MkDocsConfig, option: str | None) -> Root:
    """`WORKLORE_ROOT`, else the plugin's `root`, else the nearest one to mkdocs.yml."""
    if os.environ.get("WORKLORE_ROOT"):
        return find_root()
    return find_root(option, start=Path(config.config_file_path or "mkdocs.yml").absolute().parent)


def host_for(
    config: MkDocsConfig,
    settings: Settings,
    *,
    search: bool,
    is_preview: bool,
    links: dict[str, str],
) -> Host:
    theme_language: Language = "zh" if str(config.theme.get("language")).startswith("zh") else "en"
    has_home = any(Path(config.docs_dir, name).is_file() for name in ("index.md", "README.md"))
    return Host(
        name=mask(config.site_name),
        description=config.site_description,
        url=config.site_url or None,
        repo_url=config.repo_url,
        language=settings.language or theme_language,
        home="workspace/" if has_home else "",
        search=search,
        is_preview=is_preview,
        links=tuple(links.items()),
    )


def localise_theme(config: MkDocsConfig, language: Language) -> None:
    """Only Worklore's own theme follows the workspace's language."""
    theme = config.theme
    if theme.name != "worklore" or language == "en":
        return
    if theme.get("language") == "en":
        theme["language"] = language
    for palette in theme["palette"] if isinstance(theme["palette"], list) else ():
        if toggle := palette.get("toggle"):
            toggle["name"] = templates_for(language).translate(toggle.get("name", ""))


def add_assets(files: Files, config: MkDocsConfig, site: Site, *, previewing: bool) -> None:
    """Adds what Worklore's pages load. Under its own theme, drops what nothing loads."""
    mermaid = previewing or _has_diagram(files, site)
    for path, source in asset_files(mermaid=mermaid).items():
        if files.get_file_from_path(path) is None:
            files.append(File.generated(config, path, abs_src_path=str(source)))
    unused = ["py.typed", "pages/find_root.js"]
    if not any(name.endswith("search") for name in config.plugins):
        unused.append("assets/javascripts/lunr/")
    if config.theme.name == "worklore":
        for file in [file for file in files if file.src_uri.startswith(tuple(unused))]:
            files.remove(file)


def _has_diagram(files: Files, site: Site) -> bool:
    workspace = site.workspace
    items = workspace.items
    texts = [file.text for item in items for file in item.files]
    texts += [workspace.earlier_log.text] if workspace.earlier_log else []
    texts += [file.content_bytes.decode(errors="replace") for file in files.documentation_pages()]
    return any("mermaid" in text for text in texts)
