"""Subtypes without labels: consensus clustering, and a test of how many there are."""
