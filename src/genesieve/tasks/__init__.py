"""What the jobs of each task compute: its checks, fits and scores."""
