"""The review desk's HTTP API, and the work that it does in the background."""
