"""The one exception that bad input raises."""


class SpanieError(ValueError):
    """Bad input or settings. The message names the cause and the remedy."""
