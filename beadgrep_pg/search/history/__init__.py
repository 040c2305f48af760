"""Searching what commits changed, and one document's past."""
