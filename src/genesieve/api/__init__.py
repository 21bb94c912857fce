"""The commands, for Python: the same workflow, with frames in and out."""
