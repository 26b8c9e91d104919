"""The main job: both papers' figures, their data, and a report."""
