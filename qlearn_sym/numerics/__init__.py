"""Quadrature and solvers. They know no model and need only NumPy and SciPy."""
