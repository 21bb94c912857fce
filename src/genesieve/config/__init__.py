"""From a YAML config and the catalogues to checked specs. Loads no NumPy."""
