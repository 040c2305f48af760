"""The `bead-grep` and `bead-grep-format` commands."""
