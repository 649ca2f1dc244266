"""The briefing that an agent starts from, fitted to a budget."""
