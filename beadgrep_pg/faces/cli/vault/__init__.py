"""The `bead-vault` command."""
