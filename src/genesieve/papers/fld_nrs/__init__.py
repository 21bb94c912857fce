"""FLD-NRS (Sun et al. 2018)."""
