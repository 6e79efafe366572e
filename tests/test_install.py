"""Installs outside the checkout. These compile the package twice, and need a package index."""

import os
import subprocess
import sys
import tarfile
import venv
import zipfile
from pathlib import Path, PurePosixPath

import numpy as np
import pytest
from safetensors.numpy import save_file

import ecpe_fast

ROOT = Path(__file__).parents[1]
TEXTS = {"en": "I lost my keys, and I am furious.", "zh": "我把钥匙弄丢了，心里非常生气。"}

TRAIN = f"""
import ecpe_fast
documents = ecpe_fast.datasets.load("sample-en")["all"]
ecpe_fast.train(documents, epochs=8, hidden=16, dimension=16, progress=False).save("model.ecpe")
model = ecpe_fast.load("model.ecpe")
assert len(model.predict({TEXTS["en"]!r}).clauses) == 2
assert model.evaluate(documents).pair.f1 > 0.1
print(ecpe_fast.__file__, ecpe_fast._native.__file__, sep="\\n")
"""


def run(*command, cwd, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(
        command, cwd=cwd, env=environment | variables, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


class Environment:
    """A new virtual environment that holds nothing, not even pip."""

    def __init__(self, folder):
        venv.create(folder, symlinks=True)
        self.folder, self.python = folder, folder / "bin/python"

    def pip(self, *arguments):
        pip = sys.executable, "-m", "pip", "--python", self.python
        return run(*pip, *arguments, cwd=self.folder)

    def install(self, *arguments):
        self.pip("install", "--no-compile", *arguments)


def check_training(python, installed_in, cwd, **variables):
    package, extension = run(python, "-c", TRAIN, cwd=cwd, **variables).splitlines()
    assert Path(package).is_relative_to(installed_in)
    assert Path(extension).is_relative_to(installed_in)


@pytest.fixture(scope="module")
def sdist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sdist")
    run(sys.executable, "-m", "build", "--sdist", "--outdir", folder, ROOT, cwd=folder)
    return next(folder.glob("*.tar.gz"))


@pytest.fixture(scope="module")
def wheel(sdist, tmp_path_factory):
    """Made as `pip install` of the sdist makes it, so one build tests both."""
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-cache-dir", sdist, cwd=folder)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def usual(wheel, tmp_path_factory):
    """The wheel and the dependencies that it declares."""
    environment = Environment(tmp_path_factory.mktemp("usual"))
    environment.install(wheel)
    return environment


def test_the_sdist_holds_nothing_stray(sdist):
    with tarfile.open(sdist) as archive:
        paths = [PurePosixPath(name) for name in archive.getnames()]
    folders = {path.parts[1] for path in paths if len(path.parts) > 2}
    assert folders == {
        *("ecpe_fast", "bindings", "cpp"),
        *("benchmarks", "builtin", "docs", "examples", "scripts", "tests"),
    }
    assert [path for path in paths if path.suffix in (".so", ".pyc")] == []


def test_the_wheel_holds_the_package_its_types_and_its_data(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
    info = f"ecpe_fast-{ecpe_fast.__version__}.dist-info"
    assert {name.split("/")[0] for name in names} == {"ecpe_fast", info}
    data = ["py.typed", "_native.pyi", "builtin.ecpe", "sample/en.jsonl", "sample/zh.jsonl"]
    data += ["markup/style.css", "report/style.css"]
    assert names >= {f"{info}/licenses/LICENSE", *(f"ecpe_fast/{name}" for name in data)}
    assert sum(name.endswith(".so") for name in names) == 1


def test_the_wheel_trains_and_predicts(usual, tmp_path):
    check_training(usual.python, usual.folder, tmp_path)
    assert ecpe_fast.__version__ in run(usual.folder / "bin/ecpe-fast", "--version", cwd=tmp_path)


def test_python_started_beside_the_source_finds_the_installed_extension(usual, sdist, tmp_path):
    run("tar", "xf", sdist, "--strip-components=1", cwd=tmp_path)
    code = "import ecpe_fast; print(ecpe_fast._native.__file__)"
    assert Path(run(usual.python, "-c", code, cwd=tmp_path)).is_relative_to(usual.folder)


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is not a git checkout")
def test_the_last_commit_installs_from_a_git_url(usual, tmp_path):
    site = tmp_path / "site"
    usual.install("--no-deps", "--target", site, f"git+{ROOT.as_uri()}")
    check_training(usual.python, site, tmp_path, PYTHONPATH=str(site))


def word_piece_vectors(folder):
    tokens = sorted(set("".join(TEXTS.values()).lower()) - {" "})
    tokens += [f"##{token}" for token in tokens]
    (folder / "vocab.txt").write_text("\n".join(tokens), "utf-8")
    table = np.random.default_rng(0).standard_normal((len(tokens), 16), np.float32)
    save_file({"word_embeddings.weight": table}, folder / "model.safetensors")
    return f"hf:{folder}"


def test_the_built_in_model_needs_only_numpy(wheel, tmp_path):
    app = Environment(tmp_path / "app")
    app.install("--no-deps", wheel, "numpy")
    for text in TEXTS.values():
        code = f"import ecpe_fast; print(ecpe_fast.load('builtin').predict({text!r}).pairs)"
        expected = ecpe_fast.load("builtin").predict(text).pairs
        assert [pair.category for pair in expected] == ["anger"]
        assert run(app.python, "-c", code, cwd=tmp_path) == f"{expected}\n"


def test_the_smallest_install_predicts_as_the_full_one_does(wheel, tmp_path):
    app = Environment(tmp_path / "app")
    app.install("--no-deps", wheel)
    installed = {"ecpe_fast"}
    for language, package in ("en", "numpy"), ("zh", "rjieba"):
        app.install(package)
        installed.add(package)
        listed = app.pip("list", "--format=freeze").replace("-", "_").split()
        assert {line.partition("==")[0] for line in listed} == installed

        text = TEXTS[language]
        documents = ecpe_fast.datasets.load(f"sample-{language}")["all"][:40]
        small = {"epochs": 1, "hidden": 8, "dimension": 8, "threshold": 0.001, "progress": False}
        for vectors in "corpus", word_piece_vectors(tmp_path):
            ecpe_fast.train(documents, vectors=vectors, **small).save(tmp_path / "model.ecpe")
            code = f"import ecpe_fast; print(ecpe_fast.load('model.ecpe').predict({text!r}).pairs)"
            expected = ecpe_fast.load(tmp_path / "model.ecpe").predict(text).pairs
            assert expected
            assert run(app.python, "-c", code, cwd=tmp_path) == f"{expected}\n"
