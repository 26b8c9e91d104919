"""The language that models are written in. It knows no model."""
