"""Measures a model on made-up sources with planted terms and contradictions."""
