"""The schema, connections and the private server."""
