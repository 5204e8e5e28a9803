"""Finding entries: how text becomes terms, and how matches are ranked."""
