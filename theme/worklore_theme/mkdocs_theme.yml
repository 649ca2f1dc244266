extends: material

# System fonts: the site asks no other host for anything.
font: false

icon:
  logo: material/notebook-outline

features:
  - content.code.copy
  - navigation.top

palette:
  - media: "(prefers-color-scheme: light)"
    scheme: default
    primary: worklore
    accent: worklore
    toggle:
      icon: material/weather-night
      name: Switch to dark mode
  - media: "(prefers-color-scheme: dark)"
    scheme: slate
    primary: worklore
    accent: worklore
    toggle:
      icon: material/weather-sunny
      name: Switch to light mode

# Keeps Material's search from being set up unless its plugin is listed.
search_index_only: true
