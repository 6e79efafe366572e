"""The public corpora, fetched once from their authors, and the bundled samples."""

import os
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ecpe_fast.documents import Document
from ecpe_fast.errors import FileError, InputError
from ecpe_fast.formats import read
from ecpe_fast.storage.files import replacing

_TIMEOUT_SECONDS = 30
_PAUSES_SECONDS = (0, 0.5, 2)  # before each try at a download
_LARGEST_FILE_BYTES = 4_000_000


@dataclass(frozen=True)
class Dataset:
    """A corpus on disk. `dataset["train"]` reads the documents of a split.

    Attributes:
        name: As given to `load`.
        folder: Where its files are. `sina`'s is a folder of folds, for `cross_validate`.
        credit: Who made it, and its licence.
        splits: Each split's file: "all", "fold1_train", "fold1_test"... for `sina`;
            "train", "dev" and "test" for `ecf`; "all" for a sample.
    """

    name: str
    folder: Path
    credit: str
    splits: Mapping[str, Path]

    def __getitem__(self, split: str) -> list[Document]:
        if split not in self.splits:
            raise InputError(f"{self.name} has no split {split!r}: it has {', '.join(self.splits)}")
        return read(self.splits[split])


@dataclass(frozen=True)
class _Corpus:
    url: str
    credit: str
    sums: Mapping[str, str]  # a .txt file's stem -> its SHA-256


_SINA_SUMS = {
    "all_data_pair": "eb3138a67a59beb0076e839736d7b70df77b9f0ff3a4183cfb3d8ed83582a756",
    "fold1_train": "ca112c53c2572f7ccf27f3341f6be465da22592a44074b1138b1b0f5c0149964",
    "fold1_test": "b97fe54786d2ebd853db516bbb868dea170dbd4bf058908e9a9dcd508e978a04",
    "fold2_train": "4b82df84232eaba95bee63d0d8da70935ee1e4ab804a80d8a4188a73050576d3",
    "fold2_test": "77d362113cf06222eb7856f4f835b072a8f7179bb0bec1e7b693007444e0f6b5",
    "fold3_train": "5483d7512f39439644a9d44d301958d5feb371da23d1cd5d2d448dc9bec8d1ec",
    "fold3_test": "8b14495c2bc5becfcd853f71921995069df9566205da43e564f3e3e14ab0d972",
    "fold4_train": "4cb5368549f9a4fce74f645c29e2eb9694b954b8aae86417228a804d7a6c8e68",
    "fold4_test": "638af71a260f1590dd3be9b91adc2b40481b3cce76c701500f406522ef4e3caf",
    "fold5_train": "b1b8335898ec3088d27becb43b211662a295d5273b769abc4231cb70df135d32",
    "fold5_test": "59f0c175e165fd64e4a80005808ea2bb45e1fdc7ec5aacfe1f339e5460740252",
    "fold6_train": "7f8d5aa1ed710646298dd05777fbe2cc4961b5dd10dcc81804545a3664b7e11f",
    "fold6_test": "859a4c910f543b19411261c17787141fb5995e79578fde9e0a66829f779d079b",
    "fold7_train": "6b974d0779fff89a77931505513eb9367dd195e777216db3942970a7ae811948",
    "fold7_test": "938612bae3e9861b73041134f2b96657638d601b18de9f37d85d45fe165792d6",
    "fold8_train": "983904f81897ddf980bc33fddceed04411b25c3765104524190371593b23ccad",
    "fold8_test": "9d2b9131f094c76fec7e7a9820967175bdd48242031e34d5b6862c8a26944336",
    "fold9_train": "09fbd79413c3833995485c302165892dd0b5a9eb5b21eed9014c7d42a55f453c",
    "fold9_test": "9dc3b756b748b06934ae7a6826a172cf1eb7ac78018765899c4010b2709e22e7",
    "fold10_train": "34063ede0b3ca09a92a2039e8c718cce4b2218e9333f38e2cf6d76c13b8dec26",
    "fold10_test": "60ce361aa5826e3cd60c43c3a21606ec7b8183e20e1a43f8ffb9f832d7c9d145",
}
_ECF_SUMS = {
    "train": "67b69faf38d67fb1a794aa44b564b371bdfcc338e7bead845668dbacab0cc1e1",
    "dev": "59a4e7a8b765438cc2006e594b901abf9c26dc76c758a9ba7aa9ab14e0130c7e",
    "test": "4ae44852e3136f8b973ea818c4fc0ef162d855421124c611e56dd2c9280b2677",
}
_CORPORA = {
    "sina": _Corpus(
        "https://raw.githubusercontent.com/NUSTM/ECPE/"
        "c4cf99359c5b5f0726d712e5843f47c96683c020/data_combine",
        "Chinese city news labelled by Gui et al. (2016), with pairs and folds by Xia and Ding "
        "(2019), from github.com/NUSTM/ECPE. No licence is stated.",
        _SINA_SUMS,
    ),
    "ecf": _Corpus(
        "https://raw.githubusercontent.com/NUSTM/MECPE/"
        "359c97c74416aecd6b9e62738db10a37b4aa0104/data",
        "English conversations labelled by Wang et al. (2023) on the MELD dialogues, "
        "from github.com/NUSTM/MECPE. GPL-3.0, and its authors allow research use only.",
        _ECF_SUMS,
    ),
}
_SAMPLES = {"sample-en": "en.jsonl", "sample-zh": "zh.jsonl"}
_SAMPLE_CREDIT = "Model-written and model-labelled for this package, for trying things out. MIT."

NAMES = (*_CORPORA, *_SAMPLES)


def load(name: str) -> Dataset:
    """Find "sina", "ecf", "sample-en" or "sample-zh".

    The first two are taken from the folder that `ECPE_FAST_DATA` names, if it is set. Otherwise
    they are downloaded once into the user's cache, and checked by SHA-256 at every load.
    """
    if name not in NAMES:
        raise InputError(f"no dataset {name!r}: choose from {', '.join(NAMES)}")
    if name in _SAMPLES:
        folder = Path(__file__).parent / "sample"
        return Dataset(name, folder, _SAMPLE_CREDIT, {"all": folder / _SAMPLES[name]})

    corpus = _CORPORA[name]
    local = os.environ.get("ECPE_FAST_DATA")
    cache = os.path.join(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "ecpe_fast")
    folder = Path(os.path.expanduser(local or cache), name)
    splits = {}
    for stem, sha256 in corpus.sums.items():
        path = splits[stem.removesuffix("_data_pair")] = folder / f"{stem}.txt"
        if not local:
            _fetch(f"{corpus.url}/{path.name}", path, sha256)
        elif not os.path.isfile(path):
            raise FileError(
                f"{path}: no such file. Point ECPE_FAST_DATA at the folder that holds {name}/, "
                "or unset it to download the corpus"
            )
    return Dataset(name, folder, corpus.credit, splits)


def _fetch(url: str, path: Path, sha256: str) -> None:
    import hashlib

    try:
        if path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == sha256:
            return
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(f"{path}: cannot use the cache: {error.strerror or error}") from error
    content = _download(url, sha256)
    with replacing(path) as file:
        file.write(content)


def _download(url: str, sha256: str) -> bytes:
    import hashlib
    from http.client import HTTPException, IncompleteRead
    from urllib.error import HTTPError
    from urllib.request import urlopen

    for pause in _PAUSES_SECONDS:
        time.sleep(pause)
        try:
            with urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
                content = bytes(response.read(_LARGEST_FILE_BYTES))
                missing = response.length
        except (OSError, HTTPException) as error:
            cause = "it was cut short" if isinstance(error, IncompleteRead) else str(error)
            if isinstance(error, HTTPError) and error.code < 500 and error.code not in (408, 429):
                break  # asking again would get the same answer
        else:
            if hashlib.sha256(content).hexdigest() == sha256:
                return content
            if missing and len(content) < _LARGEST_FILE_BYTES:
                cause = f"it was cut short at {len(content):,} of {len(content) + missing:,} bytes"
            else:
                cause = f"the {len(content):,} bytes that came have the wrong SHA-256"
    raise FileError(
        f"{url}: cannot download: {cause}. Nothing was kept. Try again, or to work offline, "
        "set ECPE_FAST_DATA to a folder that holds the corpus's own folder"
    )
