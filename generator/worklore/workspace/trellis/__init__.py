"""All that is particular to Trellis's files: journals, tasks and its settings."""
