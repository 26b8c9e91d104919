"""Finite-size experiments with teachers, inputs and learners. Nothing here knows the theory."""
