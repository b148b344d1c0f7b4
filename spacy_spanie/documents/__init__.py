"""Files to text, with the place of each character."""
