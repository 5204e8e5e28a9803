"""The full-screen view. It shows the store and calls the write path, and has no rules of its own."""
