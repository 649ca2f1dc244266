"""Ranks items and passages against a query."""
