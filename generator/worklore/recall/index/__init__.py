"""The SQLite cache that questions are answered from, and how it follows the files."""
