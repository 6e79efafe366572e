from ecpe_fast.inference.batching import side_by_side


def test_the_last_round_is_shared_among_the_workers_in_order():
    jobs = [list("ab"), list("cd"), list("efg")]
    done = list(side_by_side(lambda batch, run: "".join(batch), iter(jobs), threads=2))
    assert done == ["ab", "cd", "ef", "g"]
