"""One module a command. Each has `register(commands)`, and imports its work only when it runs."""
