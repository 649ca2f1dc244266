site_name: Worklore
site_description: Conflict-free session records and a cited wiki, for teams that work with coding agents.
docs_dir: site_src/docs
theme:
  name: worklore
plugins:
  - worklore:
      root: site_src/example
markdown_extensions:
  - admonition
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
