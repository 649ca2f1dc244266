"""Turns an item's Markdown into HTML or plain words: links, citations, terms, images."""
