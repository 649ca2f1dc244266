"""Records that nobody wrote: made from what an agent's hooks report, or from its transcripts.

Both are reduced to notes (`notes`), which `work` turns into a record's fields. `live` keeps a
running session's record up to date, and `importing` reads past sessions. Hooks load `notes`,
`shell` and `log` after every tool call, so those three import next to nothing.
"""
