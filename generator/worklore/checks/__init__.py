"""Validates a workspace with no model, and reports every problem in one pass."""
