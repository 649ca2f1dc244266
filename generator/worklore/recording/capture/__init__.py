"""Records that nobody wrote: made from what an agent's hooks report, or from its transcripts.

`tool_calls` reduces either to `notes`, and `work` turns notes into a record's fields. `live` keeps
a running session's record up to date from its `log`, and `importing` reads past sessions.
Hooks load `tool_calls` and `log` after every tool call, so those import nothing heavy.
"""
