"""Renders a Workspace as the pages of a site, for any host."""
