"""Selectors built on neighbourhood rough sets."""
