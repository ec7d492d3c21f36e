"""The command line: a module for each command, with `configure(parser)` and `run(args)`."""
