"""Stored formats, ids, URLs, folding of text, and masking. No I/O."""
