"""Connecting agents to memvet, and checking that they are."""
