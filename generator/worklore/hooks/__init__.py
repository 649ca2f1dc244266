"""What runs when a coding agent calls `worklore hook`: recall for it, and notes of its work.

A hook runs after every tool call, so each module imports what is heavy only when it has work.
"""
