"""Finds students whose code is unusually alike. It informs the instructor and changes no grade."""

from grader.reports.similarity.pairs import Overlap, Pair, similar_pairs

__all__ = ["Overlap", "Pair", "similar_pairs"]
