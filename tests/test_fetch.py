import hashlib
import re
import shlex
import shutil
import zipfile
from pathlib import Path

import pytest
from weasel.cli.assets import convert_asset_url
from weasel.util import load_project_config

ROOT = Path(__file__).parents[1]


def test_fetching_unzips_or_says_what_to_do(spanie, tmp_path):
    places = tmp_path / "bidding", tmp_path / "bidding.zip"
    code, _, errors = spanie("fetch", "not-a-url", *places)
    assert code == 2 and "--vars.bidding_dir" in errors and not places[0].exists()
    assert "no corpus in" in spanie("fetch", "not-a-url", tmp_path / "mistyped", places[1])[2]
    (tmp_path / "source" / "train").mkdir(parents=True)
    shutil.make_archive(str(places[0]), "zip", tmp_path / "source")
    assert spanie("fetch", "not-a-url", *places)[0] == 0 and (places[0] / "train").is_dir()


def sha256(data):
    return hashlib.sha256(data).hexdigest()


@pytest.mark.parametrize("by_member", [False, True])
def test_an_archive_with_another_checksum_is_not_unzipped(spanie, tmp_path, by_member):
    folder, archive = tmp_path / "sdu", tmp_path / "sdu.zip"

    def pack(dev):
        with zipfile.ZipFile(archive, "w") as files:
            for name, content in {"train.json": "a", "dev.json": dev, "notes.md": "c"}.items():
                files.writestr(zipfile.ZipInfo(f"repo-commit/dataset/{name}"), content)

    pack("b")
    lines = "".join(sorted(sha256(content) + "\n" for content in (b"a", b"b"))).encode()
    check = ["--sha256", sha256(lines if by_member else archive.read_bytes())]
    check += ["--member", "dataset/*.json"] * by_member
    pack("changed")
    code, _, errors = spanie("fetch", "not-a-url", folder, archive, *check)
    assert code == 2 and "checksum" in errors and not folder.exists()
    pack("b")
    assert spanie("fetch", "not-a-url", folder, archive, *check)[0] == 0 and folder.is_dir()


def test_each_asset_is_a_checked_commit_at_an_address_that_spacy_leaves_alone(tmp_path):
    shutil.copy(ROOT / "project.yml", tmp_path)
    project = load_project_config(tmp_path)
    lines = [line for command in project["commands"] for line in command["script"]]
    assert len(project["assets"]) == 3
    for url in (asset["url"] for asset in project["assets"]):
        assert convert_asset_url(url) == url and re.search(r"/[0-9a-f]{40}\b", url)
        assert any(url in line and re.search(r"--sha256 [0-9a-f]{64}\b", line) for line in lines)


def test_a_workflows_line_split_as_on_windows(spanie, tmp_path):
    (folder := tmp_path / "my corpus").mkdir()
    (folder / "train.json").touch()
    words = shlex.split(f'fetch not-a-url "{folder}" assets/sdu.zip', posix=False)
    assert words[2].startswith('"') and spanie(*words)[0] == 0
