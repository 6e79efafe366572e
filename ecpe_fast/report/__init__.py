"""A picture of predictions: one self-contained HTML view, for a file or a notebook."""

from ecpe_fast.report.page import Report

__all__ = ["Report"]
