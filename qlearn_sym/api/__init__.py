"""The public functions, which join a name to its theory, generated code and simulation."""
