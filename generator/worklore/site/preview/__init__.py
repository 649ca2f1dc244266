"""Serves pages on demand, and follows the workspace as its files change."""
