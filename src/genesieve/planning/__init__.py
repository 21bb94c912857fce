"""Settings to jobs, their sizes and their names. Loads no NumPy."""
