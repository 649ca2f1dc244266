"""Turns a user's file into the text of a source, one module a format. Nothing uses the network."""
