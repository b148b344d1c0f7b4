import json
import os

import psutil

from spacy_spanie.extraction import cluster as module
from spacy_spanie.extraction.batch import Batch, write_batch
from spacy_spanie.extraction.cluster import ClusterExtractor

from . import toy


def test_ray_stays_on_loopback_and_survives_killed_workers(model, extractor, tmp_path, monkeypatch):
    class Mortal(module._Actor):
        def __init__(self, *args):
            super().__init__(*args)
            module.MAX_DEATHS = 1  # each death costs a model's loading
            run = self.extractor.try_source
            self.extractor.try_source = lambda s: os._exit(1) if "390" in s.name[-7:] else run(s)

    monkeypatch.setattr(module, "_Actor", Mortal)
    for i in range(400):
        (tmp_path / f"{i:03}.txt").write_text(toy.notice(i, 20).text if i != 7 else "", "utf-8")
    killed, addresses = [], set()

    def kill_a_worker(_):
        if not killed:
            children = psutil.Process().children(recursive=True)
            addresses.update(
                link.laddr.ip
                for each in [psutil.Process(), *children]
                for link in each.net_connections()
            )
            assert not any("dashboard.py" in " ".join(child.cmdline()) for child in children)
            killed.append(
                next(child for child in children if "MapWorker" in "".join(child.cmdline()[:1]))
            )
            killed[0].kill()

    environment = dict(os.environ)
    cluster = ClusterExtractor(str(model))
    try:
        assert os.environ == environment
        write_batch(cluster, Batch([tmp_path], tmp_path / ".out.jsonl"), kill_a_worker)
    finally:
        cluster.ray.shutdown()
    records = [
        json.loads(line) for line in (tmp_path / ".out.jsonl").read_text("utf-8").splitlines()
    ]
    expected = list(extractor.extract(tmp_path))
    assert "killing its worker" in records.pop(390)["error"] and "fields" in expected.pop(390)
    assert killed and records == expected and "error" in records[7]
    assert addresses <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}
