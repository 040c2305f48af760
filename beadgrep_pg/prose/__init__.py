"""The structure of Markdown."""
