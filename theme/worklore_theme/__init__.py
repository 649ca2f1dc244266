"""The MkDocs theme: templates, styles, scripts and translations."""

import os

# Material prints its end-of-life notice as MkDocs loads it, just after this package. Users of this
# theme cannot act on it; the manual's architecture page says what it means for Worklore.
os.environ.setdefault("NO_MKDOCS_2_WARNING", "1")
