"""Typed values, records and their writers."""
