rules:
  unpinned-uses:
    config:
      policies:
        # GitHub's own actions may follow a version tag. Any other must name a commit.
        "actions/*": ref-pin
        "*": hash-pin
