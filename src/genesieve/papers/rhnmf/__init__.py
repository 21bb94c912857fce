"""RHNMF (Yu et al. 2019)."""
