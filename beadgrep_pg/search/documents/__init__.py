"""Reading, listing and linking documents."""
