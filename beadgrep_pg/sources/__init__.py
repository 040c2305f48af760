"""Snapshots of folders and branches, bytes to text, and all use of git."""
