"""Has Claude edit a copy of the wiki, and lands all of it or none."""
