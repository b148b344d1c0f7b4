"""Pure functions on short forms, such as WHO, and the long forms that they stand for."""
