"""The bead commons: its layout, slugs, citations and records. Nothing here needs a database."""
