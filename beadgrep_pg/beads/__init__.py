"""The bead commons: its layout, slugs and labels. Nothing here needs a database."""
