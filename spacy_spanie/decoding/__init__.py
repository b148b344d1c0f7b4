"""Pure functions from scores to spans."""
