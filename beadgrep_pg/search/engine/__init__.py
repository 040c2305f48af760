"""Finding the files and the lines that match."""
