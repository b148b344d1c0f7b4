"""Sheets of values, and placing those values in their documents."""
