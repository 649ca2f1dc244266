"""Judges a draft of the wiki with no model. Each module holds one family of rules."""
