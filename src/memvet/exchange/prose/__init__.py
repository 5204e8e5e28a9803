"""Markdown that people wrote, as passages that stand alone. These modules are pure."""
