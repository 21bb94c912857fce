"""What turns a method's output into classes or clusters, for each task."""
