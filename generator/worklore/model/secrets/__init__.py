"""Finds secrets in text: by their own shape, or by what stands before them."""
