"""The background daemon that keeps searches warm, and the thin client that the command is."""
