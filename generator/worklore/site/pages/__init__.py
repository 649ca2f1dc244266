"""One module for each part of the site. Each has a function that yields its routes."""
