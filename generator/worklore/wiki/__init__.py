"""Changes the wiki, whoever the author: backlog, staging, gate, landing, log and undo."""
