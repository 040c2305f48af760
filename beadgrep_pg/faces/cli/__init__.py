"""The commands: they parse arguments, call the service and print."""
