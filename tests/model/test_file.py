import copy
import json
import os
import tracemalloc
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ecpe_fast
from ecpe_fast import FileError
from ecpe_fast.model.file import FORMAT_VERSION
from ecpe_fast.storage.archive import pack_strings, read_archive, unpack_strings, write_archive
from tests.stories import KINDS, TEST, VECTORS, reloaded, same_weights, train, trained

VALUES = [None, True, -1, 0, 1, 3, 1000, 2**63, 10**400, 0.5, np.nan, np.inf, "", "x", [], [0], {}]
DERIVED = ("precision", "recall", "f1")  # saved for other programs, and never read


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("files")


@pytest.fixture(scope="module")
def saved(folder):
    train(model="dqan", epochs=4, held_out=0.1, heads=1, reach=3).save(folder / "good.ecpe")
    return folder / "good.ecpe"


@pytest.fixture(scope="module")
def forge(saved, folder):
    """Loads a well-formed archive whose header and arrays a function has changed."""
    parts = read_archive(saved, "model", FORMAT_VERSION)[:2]

    def load(change, version=FORMAT_VERSION):
        header, arrays = copy.deepcopy(parts)
        change(header, arrays)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(os, "fsync", lambda _: None)
            write_archive(folder / "forged.ecpe", "model", version, header, arrays)
        return ecpe_fast.load(folder / "forged.ecpe", threads=1)

    return load


def use(model):
    """What a program may do with any model that loads."""
    for found in model.predict_many([*TEST[:2], "The cat glad, because rain.", ""]):
        json.dumps(found.to_dict(), allow_nan=False)
    for scores in filter(None, [model.held_out, *(epoch.validation for epoch in model.history)]):
        assert str(scores)
        json.dumps(scores.to_dict())
    for epoch in model.history:
        assert f"{epoch.member:d} {epoch.step:d} {epoch.epoch:d} {epoch.loss:f} {epoch.seconds:f}"


@pytest.mark.parametrize("kind", [*KINDS, "ensemble"])
def test_round_trip(kind, tmp_path):
    model = trained(kind) if kind in KINDS else train(ensemble=11, epochs=1, hidden=2)
    again = reloaded(model, tmp_path)
    assert same_weights(model, again)
    for name in ("name", "preset", "settings", "categories", "history", "held_out", "text"):
        assert getattr(again, name) == getattr(model, name)
    assert again.vocabulary == model.vocabulary
    texts = [*TEST, "The zebra glad, because a cat."]
    assert list(again.predict_many(texts)) == list(model.predict_many(texts))


def test_a_model_loaded_as_int8_saves_the_same_bytes(saved, tmp_path):
    model = ecpe_fast.load(saved, precision="int8")
    use(model)
    model.save(tmp_path / "again.ecpe")
    assert (tmp_path / "again.ecpe").read_bytes() == saved.read_bytes()


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(OSError(28, "No space left"), FileError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_failed_save_leaves_the_old_file(failure, raised, tmp_path, monkeypatch):
    def fail(_):
        raise failure

    path = tmp_path / "model.ecpe"
    path.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(raised):
        trained().save(path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_other_files_are_named_for_what_they_are(forge, tmp_path):
    VECTORS.save(tmp_path / "vectors")
    (tmp_path / "text").write_text("hello")
    causes = {"vectors": "'vectors' file", "text": "not an", "absent": "No such", "": "regular"}
    for name, cause in causes.items():
        with pytest.raises(FileError, match=cause):
            ecpe_fast.load(tmp_path / name)
    with pytest.raises(FileError, match="newer"):
        forge(lambda header, arrays: None, FORMAT_VERSION + 1)


def test_truncated_files_and_a_flipped_weight(saved, tmp_path):
    content = saved.read_bytes()
    flipped = bytearray(content)
    flipped[content.index(ecpe_fast.load(saved).weights["pairs.label.weight"].tobytes())] ^= 1
    sizes = [*range(0, len(content), len(content) // 20), len(content) - 1]
    for damaged in [flipped, *(content[:size] for size in sizes)]:
        (tmp_path / "damaged.ecpe").write_bytes(damaged)
        with pytest.raises(FileError, match=r"damaged\.ecpe"):
            ecpe_fast.load(tmp_path / "damaged.ecpe")


def setting(name, value):
    return lambda header, arrays: header["settings"].update({name: value})


def array(name, change):
    return lambda header, arrays: arrays.update({name: change(arrays.get(name))})


LIES = {
    "wide network": setting("hidden", 2048),
    "huge network": setting("hidden", 10**12),
    "wide vectors": setting("dimension", 4096),
    "many heads": setting("heads", 64),
    "many members": setting("ensemble", 64),
    "long reach": setting("reach", 1000),
    "NaN threshold": setting("threshold", np.nan),
    "another model's decoding": setting("decoding", "U"),
    "no width": lambda header, arrays: header["settings"].pop("hidden"),
    "no threshold": lambda header, arrays: header["settings"].pop("threshold"),
    "another model": lambda header, arrays: header.update(model="inter-ec"),
    "another category": lambda header, arrays: header["categories"].append("awe"),
    "no categories": lambda header, arrays: header["categories"].clear(),
    "a weight missing": lambda header, arrays: arrays.pop("0/pairs.label.bias"),
    "a weight too many": array("0/extra", lambda _: np.ones(1, np.float32)),
    "a member too many": array("1/pairs.label.bias", lambda _: np.ones(2, np.float32)),
    "transposed": array("0/pairs.label.weight", np.transpose),
    "float64": array("0/pairs.label.bias", np.float64),
    "NaN weight": array("0/pairs.label.bias", lambda old: old * np.nan),
    "short table": array("vectors/table", lambda old: old[1:]),
    "NaN vectors": array("vectors/table", lambda old: old * np.nan),
    "cut vocabulary": array("vocabulary", lambda old: old[:-1]),
    "nested history": array("history", lambda _: pack_strings(["[" * 100_000])),
}


@pytest.mark.parametrize("lie", LIES)
def test_a_lie_is_refused_before_any_large_allocation(forge, saved, lie):
    tracemalloc.start()
    try:
        with pytest.raises(FileError, match=r"forged\.ecpe.*corrupt"):
            forge(LIES[lie])
        assert tracemalloc.get_traced_memory()[1] < 4 * saved.stat().st_size + (1 << 20)
    finally:
        tracemalloc.stop()


def test_training_settings_may_come_and_go_without_a_new_format(forge, saved):
    def change(header, arrays):
        header["settings"]["warm_up"] = 0.1
        del header["settings"]["learning_rate"], header["settings"]["pair_dropout"]

    model = forge(change)
    assert model.settings["warm_up"] == 0.1
    assert list(model.predict_many(TEST)) == list(ecpe_fast.load(saved).predict_many(TEST))


def places(tree):
    """(container, key) for each value in some JSON."""
    for key in tree if isinstance(tree, dict) else range(len(tree)):
        yield tree, key
        if isinstance(tree[key], dict | list):
            yield from places(tree[key])


@pytest.mark.parametrize("part", ["model", "settings", "text", "categories", "held_out", "history"])
@settings(max_examples=60)
@given(random=st.randoms(use_true_random=True))
def test_any_header_gives_a_working_model_or_an_error(forge, part, random):
    def change(header, arrays):
        last = json.loads(unpack_strings(arrays["history"])[-1])
        chosen = {part: last if part == "history" else header[part]}
        tree, key = random.choice([at for at in places(chosen) if at[1] not in DERIVED])
        tree[key] = random.choice(VALUES)
        if part == "history":
            arrays["history"] = pack_strings([json.dumps(chosen[part])])
        else:
            header.update(chosen)

    try:
        model = forge(change)
    except FileError:
        return
    use(model)


@settings(max_examples=100)
@given(data=st.data())
def test_any_bytes_give_the_same_model_or_an_error(saved, folder, data):
    content = bytearray(saved.read_bytes())
    # The zip's directory, at the end, is the part that no checksum covers.
    anywhere = st.integers(0, len(content) - 1) | st.integers(-5000, -1)
    for at, new in data.draw(st.lists(st.tuples(anywhere, st.binary(max_size=4)), max_size=3)):
        content[at : at + data.draw(st.sampled_from([0, len(new), 9]))] = new
    (folder / "mutated.ecpe").write_bytes(content)
    with suppress(FileError):
        assert same_weights(ecpe_fast.load(folder / "mutated.ecpe"), ecpe_fast.load(saved))
