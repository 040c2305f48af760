"""Making the database equal to a source."""
