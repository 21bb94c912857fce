"""Final models as plain data: saving them, and applying them to new samples."""
