"""Projects the records into Markdown files for reading."""
