site_name: Worklore
site_description: >-
  Worklore's manual, beside a made-up example. Every session, task and wiki page here is invented.
copyright: The sessions, tasks and wiki on this site are made up.
docs_dir: site_src/docs
theme:
  name: worklore
plugins:
  - worklore:
      root: site_src/example
      links:
        Start with the tutorial: getting-started/
markdown_extensions:
  - admonition
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
nav:
  - Manual:
      - getting-started.md
      - migrating.md
      - Agents:
          - agents.md
          - capture.md
          - recording.md
          - mcp.md
      - Recall:
          - recall.md
          - meaning.md
          - briefing.md
          - history.md
          - repository-documents.md
      - The site:
          - site.md
          - site-search.md
          - github.md
      - The wiki:
          - updating-the-wiki.md
          - importing-a-wiki.md
          - adding-sources.md
          - wiki-pages.md
          - citations.md
          - checking.md
          - secrets.md
      - The maintainer:
          - maintainer.md
          - maintainer-gate.md
          - maintainer-evaluation.md
      - Reference:
          - commands.md
          - layout.md
          - record-format.md
          - links.md
          - settings.md
          - python-api.md
          - diagnostics.md
          - limits.md
      - The project:
          - architecture.md
          - benchmarks.md
          - search-quality.md
          - contributing.md
# Kept so that its address still answers.
not_in_nav: claude-code.md
validation:
  nav:
    omitted_files: warn
  links:
    anchors: warn
