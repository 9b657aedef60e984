"""One module a command. Each has a `run` that takes the parsed arguments and gives the exit status."""
