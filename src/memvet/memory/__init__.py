"""The rules: projects, the write path, the gate, the guard, tiers and the prompt block."""
