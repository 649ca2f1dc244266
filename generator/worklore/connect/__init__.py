"""Integrations that `worklore connect` installs and removes."""
