"""Folds, metrics, tuning, statistics and enrichment."""
