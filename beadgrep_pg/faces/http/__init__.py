"""HTTP: routes, their guard, and the server process."""
