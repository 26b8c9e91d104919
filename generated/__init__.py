"""Solvers printed from qlearn_sym.theory. Run `qlearn generate` to renew them."""
