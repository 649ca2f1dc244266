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
markdown_extensions:
  - admonition
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
