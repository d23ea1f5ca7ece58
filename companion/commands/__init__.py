"""One module for each shell command, with `add_arguments(parser)` and `run(args)`."""
