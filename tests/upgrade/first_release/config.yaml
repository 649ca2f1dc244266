session_commit_message: chore: record journal
