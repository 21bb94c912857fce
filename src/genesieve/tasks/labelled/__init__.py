"""Classification and clustering, which score methods against known classes."""
