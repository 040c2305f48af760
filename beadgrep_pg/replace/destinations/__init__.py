"""Writing a plan all or nothing: to a branch, to a branch for review, or to files alone."""
