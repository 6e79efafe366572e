from collections import Counter

import pandas as pd
import pytest

from ecpe_fast.analysis.groups import groups_of, is_ambiguous, value_of


def names(cells):
    return list(dict.fromkeys(groups_of(Counter(map(value_of, cells))).values()))


@pytest.mark.parametrize(
    "cells",
    [
        ["2026-03-14T09:30:00Z", "2025-12-01", "2026-03-02 10:00"],
        ["2026/3/14", "2025.12.1", "2026年3月2日"],
        [pd.Timestamp("2026-03-14"), pd.Timestamp("2025-12-01").date(), pd.Period("2026-03")],
        ["14/03/2026", "01/12/2025 9:30 PM", "2.3.26"],
        ["3/14/2026", "12/1/2025", "3/2/26"],
        ["March 14, 2026", "1 Dec 2025", "Mon, 2 Mar 2026 10:00:00 GMT"],
    ],
)
def test_dates_go_by_month(cells):
    assert names(cells) == ["2025-12", "2026-03"]


def test_dates_that_could_be_read_two_ways_are_not_guessed():
    cells = ["1/2/2026", "1/3/2026"]
    assert (names(cells), is_ambiguous(Counter(cells))) == (cells, True)


def test_numbers_are_in_order_and_blanks_last():
    assert names([10, None, 2.0, "2", float("nan"), 4.5, " "]) == ["2", "4.5", "10", "(blank)"]


def test_many_values_make_few_groups():
    ranges = [f"{start} to {start + 99}" for start in range(0, 800, 100)]
    assert names([*range(800), "n/a"]) == [*ranges, "(other)"]
    years = names(f"{year}-{month:02}-01" for year in range(2010, 2020) for month in range(1, 13))
    assert years == [str(year) for year in range(2010, 2020)]
    products = names([*(f"product {n}" for n in range(1000)), "product 77"])
    assert (products[0], products[-1], len(products)) == ("product 77", "(other)", 25)
