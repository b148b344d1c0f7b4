"""Metrics, intervals and error analysis."""
