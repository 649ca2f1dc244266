"""Adds users' documents to `sources/`, converting those that are not text."""
