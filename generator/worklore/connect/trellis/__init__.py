"""Points Trellis's own scripts at Worklore."""
