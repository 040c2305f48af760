"""Working out the new bytes of every file. Nothing here writes."""
