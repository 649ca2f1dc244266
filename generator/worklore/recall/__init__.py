"""Search, evidence and briefings for agents."""
