"""What the review desk keeps, and what follows from it. Nothing here needs HTTP or a model."""
