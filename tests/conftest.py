import os
from pathlib import Path

import pytest
from hypothesis import settings

# On a busy machine, threads that spin while they wait make small calls a hundred times slower.
os.environ.setdefault("OMP_WAIT_POLICY", "passive")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpora():
    folder = os.environ.get("ECPE_FAST_DATA")
    if not folder:
        pytest.skip("set ECPE_FAST_DATA to the folder that holds sina/ and ecf/")
    return Path(folder)
