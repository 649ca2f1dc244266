"""The user's repository as files and as git: finding ROOT, scanning it, and writing whole files."""
