"""Turning what was found into replies and streams."""
