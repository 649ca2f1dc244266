"""A small Material site that carries Worklore's scripts, without the plugin or the theme."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

from support.browser import serve_folder
from worklore.site.build.assets import asset_files
from worklore.site.search import build_search_index

TEMPLATE = """{% extends "base.html" %}
{% block extrahead %}
<link rel="stylesheet" href="{{ 'assets/worklore/interactive.css' | url }}">
<script type="module" src="{{ 'assets/worklore/main.js' | url }}"></script>
<meta name="worklore-language" content="{{ config.theme.language }}">
{% if page and page.meta.index == "off" %}<meta name="worklore-search" content="off">{% endif %}
{% endblock %}
{% block announce %}<a class="wl-search-open" href="{{ 'search/' | url }}">\
<span class="wl-search-open__label">Search</span></a>{% endblock %}
"""
SITE_URL = "http://127.0.0.1/team/lore/"
SEARCH_PAGE = '# Search\n\n<div id="wl-search-page"></div>\n'
FENCES = """
  - pymdownx.superfences:
      custom_fences:
        - name: mermaid
          class: mermaid
          format: !!python/name:pymdownx.superfences.fence_code_format
"""


def build_material_site(folder, pages=(), documents=(), *, plugins=(), **theme):
    """Build `pages` (file name → text) and an index of `documents`. Returns the site's folder."""
    files = {"index.md": "# Home\n", "search.md": SEARCH_PAGE, **dict(pages)}
    theme = {"name": "material", "font": False, "custom_dir": "overrides", **theme}
    theme["palette"] = [
        {"media": "(prefers-color-scheme: light)", "scheme": "default", "toggle": _toggle("Dark")},
        {"media": "(prefers-color-scheme: dark)", "scheme": "slate", "toggle": _toggle("Light")},
    ]
    settings = (
        f"site_name: Made-up notes\nsite_url: {SITE_URL}\n"
        f"theme: {json.dumps(theme)}\nplugins: {json.dumps(list(plugins))}\n"
        f"markdown_extensions:\n  - toc: {{permalink: true}}{FENCES}"
    )
    sources = {f"docs/{name}": text for name, text in files.items()}
    for name, text in {**sources, "overrides/main.html": TEMPLATE, "mkdocs.yml": settings}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    env = {**os.environ, "NO_MKDOCS_2_WARNING": "1"}
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "-q"], cwd=folder, env=env, check=True)
    site = folder / "site"
    for name, source in asset_files(mermaid=True).items():
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, site / name)
    publish_index(site, documents)
    return site


@contextmanager
def serve_with_instant_navigation(site):
    """Material navigates instantly only to addresses in the sitemap, port included."""
    with serve_folder(site) as base:
        sitemap = site / "sitemap.xml"
        sitemap.write_bytes(sitemap.read_bytes().replace(SITE_URL.encode(), base.encode()))
        yield base


def publish_index(site, documents):
    shutil.rmtree(site / "pagefind", ignore_errors=True)
    for path, content in build_search_index(documents, site.parent / "cache").items():
        (site / "pagefind" / path).parent.mkdir(parents=True, exist_ok=True)
        (site / "pagefind" / path).write_bytes(content)


def _toggle(name):
    return {"icon": "material/brightness-6", "name": name}
