"""The rule that sizes a team, on a made-up clock."""

from ecpe_fast import _native


def stall(sizer, now, times):
    for _ in range(times):
        sizer.record(0.004, 0.001, now)


def test_a_team_grows_at_once_and_shrinks_after_an_idle_period():
    sizer = _native.TeamSizer()
    assert [sizer.size_for(wanted, 1.0) for wanted in (2, 16, 4)] == [2, 16, 16]
    assert [sizer.size_for(4, now) for now in (1.3, 1.4, 1.6)] == [16, 16, 4]


def test_stalls_now_and_then_change_nothing():
    sizer = _native.TeamSizer()
    for now in range(1, 9):
        assert sizer.size_for(16, now) == 16
        stall(sizer, now, 2)
        assert sizer.size_for(16, now) == 16


def test_regions_that_beat_one_thread_are_not_stalls():
    sizer = _native.TeamSizer()
    for _ in range(9):
        assert sizer.size_for(2, 1.0) == 2
        sizer.record(0.9, 1.0, 1.0)


def test_repeated_stalls_halve_the_team_and_calm_doubles_it():
    sizer, sizes = _native.TeamSizer(), []
    for _ in range(5):
        sizes.append(sizer.size_for(8, 1.0))
        stall(sizer, 1.0, 3)
    assert sizes == [8, 4, 2, 1, 1]
    assert [sizer.size_for(8, now) for now in (1.1, 1.3, 1.6, 1.9, 2.2)] == [1, 2, 4, 8, 8]
