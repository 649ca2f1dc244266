"""Has Claude edit a copy of the wiki. Only what talks to Claude belongs here."""
