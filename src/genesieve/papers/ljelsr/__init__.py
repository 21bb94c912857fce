"""LJELSR (Wu et al. 2019)."""
