"""Parses and renders GitHub's Markdown, with citations and wikilinks."""
