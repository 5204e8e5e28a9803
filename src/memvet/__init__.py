"""Memory for coding agents that you can read, edit and approve."""

__version__ = "0.1.0"
