"""The `rsp` command, and the entry points of the workflow's jobs."""
