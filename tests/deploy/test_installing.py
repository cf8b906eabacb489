"""The wheel that a git URL gives installs outside the checkout, and runs the main job there."""

import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import orjson
import pytest

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "people.jsonl"
PACKAGES = ("namedis", "stream")
PIP = (sys.executable, "-m", "pip")


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built as pip does for a git URL, from the files as they are now, committed or not."""
    tmp_path = tmp_path_factory.mktemp("wheel")
    clone = tmp_path / "repository"
    for package in PACKAGES:
        shutil.copytree(ROOT / package, clone / package)
    for file in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / file, clone)
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
    isolated = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
    for words in (("init",), ("add", "."), (*author, "commit", "-m", "All")):
        run("git", *words, cwd=clone, env=isolated)
    options = ("--no-deps", "--no-build-isolation", "--wheel-dir", tmp_path)
    run(*PIP, "wheel", *options, f"git+{clone.as_uri()}")
    (path,) = tmp_path.glob("*.whl")
    return path


def test_the_wheel_holds_every_file_of_both_packages_and_no_other(wheel):
    files = (path for package in PACKAGES for path in (ROOT / package).rglob("*"))
    wanted = {path for path in files if path.is_file() and "__pycache__" not in path.parts}
    with zipfile.ZipFile(wheel) as archive:
        assert {ROOT / name for name in archive.namelist() if ".dist-info/" not in name} == wanted


def test_an_installed_copy_clusters_the_example(wheel, tmp_path):
    target = tmp_path / "installed"
    quickly = ("--no-deps", "--no-build-isolation", "--no-compile")
    run(*PIP, "install", *quickly, "--target", target, wheel)
    # The dependencies are borrowed from this environment. -S keeps its link to the checkout out.
    path = os.pathsep.join([str(target), sysconfig.get_path("purelib")])
    command = (sys.executable, "-S", target / "bin" / "namedis", "cluster", EXAMPLE)
    output = run(*command, "--format", "jsonl", cwd=tmp_path, env=os.environ | {"PYTHONPATH": path})
    clusters = [orjson.loads(line)["cluster"] for line in output.splitlines()]
    assert len(clusters) == len(EXAMPLE.read_bytes().splitlines())
    assert 1 < len(set(clusters)) < len(clusters)
