"""Memory for coding agents that you can read, edit and approve."""
