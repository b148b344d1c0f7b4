"""The pages on which people check records."""
