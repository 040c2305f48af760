"""Rewriting documents: rules, plans, commits, the journal and undo."""
