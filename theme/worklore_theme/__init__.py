"""The MkDocs theme: templates, styles, scripts and translations."""
