"""Markdown rendering, citations, links and masking."""
