"""Projects, training, evaluating and packaging."""
