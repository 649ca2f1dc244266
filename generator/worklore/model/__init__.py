"""Data models, ids and URLs. No I/O."""
