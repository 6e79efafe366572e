"""A model inside somebody else's program."""

import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.stories import KINDS, TEST, reloaded, same_weights, trained

# Enough text for the kernels to start a team.
PREDICT = """
import ecpe_fast
model = ecpe_fast.load("model.ecpe", threads=2)
def predict():
    texts = [["the old cat glad", "because the rain", "a zebra"] * 4] * 60
    return [found.pairs for found in model.predict_many(texts)]
expected = predict()
assert expected[0]
"""


@pytest.fixture
def program(tmp_path):
    def run(source, kind="slsn"):
        """Runs it in a new process, where it must succeed and print nothing."""
        trained(kind).save(tmp_path / "model.ecpe")
        command = [sys.executable, "-c", source]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")

    return run


@pytest.mark.parametrize(("precision", "threads"), [("fp32", 1), ("int8", 2)])
@pytest.mark.parametrize("kind", KINDS)
def test_eight_threads_on_one_cold_model(kind, precision, threads, tmp_path):
    expected = list(reloaded(trained(kind), tmp_path, precision).predict_many(TEST))
    model, start = reloaded(trained(kind), tmp_path, precision, threads), threading.Barrier(8)

    def serve(number):
        start.wait()
        if number % 2:
            return list(model.predict_many(TEST))
        return [model.predict(one) for one in TEST[::-1]][::-1]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(serve, range(8))) == [expected] * 8


@pytest.mark.parametrize("precision", ["fp32", "int8"])
@pytest.mark.parametrize("kind", KINDS)
def test_a_used_model_pickles_without_its_table(kind, precision, tmp_path):
    model = reloaded(trained(kind), tmp_path, precision)
    size, expected = len(pickle.dumps(model)), list(model.predict_many(TEST))
    assert len(pickle.dumps(model)) == size
    copy, found = pickle.loads(pickle.dumps((model, expected)))
    assert same_weights(copy, model)
    assert list(copy.predict_many(TEST)) == found == expected


def test_a_child_forked_after_use(program):
    program(f"""{PREDICT}
import multiprocessing, warnings
warnings.simplefilter("ignore", DeprecationWarning)  # Python's own, on forking with threads
with multiprocessing.get_context("fork").Pool(2) as pool:
    children = [pool.apply_async(predict) for _ in range(2)]
    assert [child.get(60) for child in children] == [expected] * 2
assert predict() == expected
""")


@pytest.mark.parametrize("ours_first", [True, False])
def test_beside_pytorch_and_scikit_learn(program, ours_first):
    theirs = """
import torch, sklearn.cluster
def work():
    x = torch.ones(300, 300)
    assert (x @ x).sum() == 300**3
    sklearn.cluster.KMeans(2, n_init=1).fit(torch.arange(600.0).reshape(-1, 2).numpy())
work()
"""
    both = PREDICT + theirs if ours_first else theirs + PREDICT
    program(f"""{both}
torch.set_num_threads(3)
assert predict() == expected
work()
assert torch.get_num_threads() == 3
""")


def test_importing_and_predicting_change_nothing_in_the_process(program):
    program(f"""
import ctypes, ctypes.util, gc, locale, logging, os, random, signal, sys, warnings
import numpy as np
openmp = ctypes.util.find_library("gomp")
tiny = np.float32(1e-45)
def state():
    return {{
        "denormals and rounding": [float(tiny * np.float32(3)), float(np.float32(1) / 3)],
        "threads": openmp and ctypes.CDLL(openmp).omp_get_max_threads(),
        "random": (random.getstate(), str(np.random.get_state())),
        "logging": (logging.root.level, logging.root.handlers[:], logging.root.manager.disable),
        "numpy": (np.geterr(), np.get_printoptions()),
        "warnings": warnings.filters[:],
        "environment": (dict(os.environ), os.getcwd(), os.listdir()),
        "locale": locale.setlocale(locale.LC_ALL),
        "signals": signal.getsignal(signal.SIGINT),
        "interpreter": (gc.isenabled(), gc.get_threshold(), sys.getrecursionlimit(), sys.path[:]),
    }}
state()  # it imports parts of NumPy
before = state()
{PREDICT.replace("threads=2", "threads=3")}
model.predict("我很高兴，因为下雨了。")
changed = [name for name, value in state().items() if value != before[name]]
assert not changed, changed
""")


def test_the_phrase_model_imports_only_what_prediction_needs(program):
    source = """
import sys
before = set(sys.modules)
import ecpe_fast
model = ecpe_fast.load("model.ecpe")
assert model.predict("The cat glad, because rain. 我很高兴").to_dict()
names = sys.modules.keys() - before
assert {name.split(".")[0] for name in names} - sys.stdlib_module_names == {"ecpe_fast", "numpy"}
unneeded = '''training cli formats report export datasets kernels analysis.scoring analysis.themes
    networks.slsn networks.two_step vectors.sources vectors.hub vectors.corpus'''.split()
assert not (extra := names & {f"ecpe_fast.{name}" for name in unneeded}), extra
"""
    program(source, "phrase")


@pytest.mark.parametrize("kind", ["slsn", "dqan"])
def test_loading_and_predicting_import_numpy_alone(program, kind):
    source = f"""
import sys
before = set(sys.modules)
def imported():
    names = {{name.partition(".")[0] for name in sys.modules.keys() - before}}
    return names - sys.stdlib_module_names
{PREDICT}
model.predict("The cat glad, because rain.")
model.predict(ecpe_fast.Document(["我 很 高兴"], segmented=True))
assert imported() == {{"ecpe_fast", "numpy"}}, imported()
model.predict("我很高兴，因为下雨了。")
assert imported() == {{"ecpe_fast", "numpy", "rjieba"}}, imported()
"""
    program(source, kind)
