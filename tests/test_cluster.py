import json

import psutil

from spacy_spanie.extraction.batch import Batch, write_batch
from spacy_spanie.extraction.cluster import ClusterExtractor

from . import toy


def test_ray_stays_on_loopback_and_survives_a_killed_worker(model, extractor, tmp_path):
    for i in range(400):
        (tmp_path / f"{i:03}.txt").write_text(toy.notice(i, 20).text if i != 7 else "", "utf-8")
    killed, addresses = [], set()

    def kill_a_worker(_):
        if not killed:
            children = psutil.Process().children(recursive=True)
            addresses.update(
                link.laddr.ip for child in children for link in child.net_connections()
            )
            assert not any("dashboard.py" in " ".join(child.cmdline()) for child in children)
            killed.append(
                next(child for child in children if "MapWorker" in "".join(child.cmdline()[:1]))
            )
            killed[0].kill()

    cluster = ClusterExtractor(str(model))
    try:
        write_batch(cluster, Batch([tmp_path], tmp_path / ".out.jsonl"), kill_a_worker)
    finally:
        cluster.ray.shutdown()
    records = [
        json.loads(line) for line in (tmp_path / ".out.jsonl").read_text("utf-8").splitlines()
    ]
    assert killed and records == list(extractor.extract(tmp_path)) and "error" in records[7]
    assert addresses <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}
