"""Search by meaning: an optional local model, and the vectors that it gives each passage.

`setup` and `indexing` import without the `semantic` extra. Every other module needs it.
"""
