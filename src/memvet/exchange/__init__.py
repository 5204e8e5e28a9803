"""Entries to and from files: one module for each format."""
