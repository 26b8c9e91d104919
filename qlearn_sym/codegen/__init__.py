"""From a symbolic model to the text of a NumPy module. It knows no model."""
