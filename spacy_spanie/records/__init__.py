"""The record, its checks and its writers."""
