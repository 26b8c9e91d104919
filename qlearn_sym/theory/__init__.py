"""The models, one family a file, in the symbols of their papers."""
