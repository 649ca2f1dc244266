"""Writes session records: new ones, and those migrated from journals."""
