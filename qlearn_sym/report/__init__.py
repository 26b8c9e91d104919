"""The main job: both papers' figures with their data, and a page that reports on them."""

from qlearn_sym.report.job import Reproduction, reproduce

__all__ = ["Reproduction", "reproduce"]
