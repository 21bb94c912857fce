"""The commands, the launcher and the terminal summary."""
