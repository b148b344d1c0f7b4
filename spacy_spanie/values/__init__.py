"""Spellings to typed values. Pure functions."""
