"""Find the pairs in a corpus of many files on a Dask cluster, and print them as JSON Lines.

    python examples/dask_scoring.py tcp://SCHEDULER:8786 model.ecpe part-*.jsonl > pairs.jsonl

The workers need ecpe_fast, and must see the files under the same paths.
"""

import json
import os
import sys

from dask.distributed import Client, WorkerPlugin, get_worker

import ecpe_fast


class LoadedModel(WorkerPlugin):
    """Loads the model once on each worker, also on one that joins later."""

    name = "ecpe-model"

    def __init__(self, path):
        self.path = os.path.abspath(path)

    def setup(self, worker):
        # Dask runs a task on each core, and the tasks of a worker share its model.
        self.model = ecpe_fast.load(self.path, threads=1)


def predict_file(path):
    model = get_worker().plugins[LoadedModel.name].model
    return [found.to_dict() for found in model.predict_many(ecpe_fast.read(path))]


def predict_files(client, paths):
    """Each document's result, in the order of the files."""
    futures = client.map(predict_file, [os.path.abspath(path) for path in paths], pure=False)
    while futures:
        yield from futures.pop(0).result()  # the cluster frees a result once its future is gone


if __name__ == "__main__":
    address, model_path, *paths = sys.argv[1:]
    with Client(address) as client:
        client.register_plugin(LoadedModel(model_path))
        for result in predict_files(client, paths):
            print(json.dumps(result, ensure_ascii=False))
