"""Writes what people add by hand: source documents, and the first text of wiki pages."""
