"""Like causes, grouped into themes."""

from ecpe_fast.analysis.themes.grouping import (
    Cause,
    HasVectors,
    Theme,
    Themes,
    causes_of,
    grouped,
    themes,
)

__all__ = ["Cause", "HasVectors", "Theme", "Themes", "causes_of", "grouped", "themes"]
