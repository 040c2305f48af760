"""Ranked keyword search."""
