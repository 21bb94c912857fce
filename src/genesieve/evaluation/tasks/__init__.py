"""The tasks. No other code asks which one it is in."""
