"""Statistical mechanics of learning, from one SymPy definition to checked numbers."""

__version__ = "0.1.0"
