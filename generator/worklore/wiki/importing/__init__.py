"""Brings in another LLM wiki: a folder that holds `raw/` and `wiki/`."""
