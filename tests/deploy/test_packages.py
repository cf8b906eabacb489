"""Where it cannot install them, the script for system packages names what is missing."""

import shutil
import subprocess
import sys
from pathlib import Path

SCRIPT = Path(__file__).parents[2] / "deploy/local/packages"


def run_with_only(folder, job, *programs):
    for program in programs:
        (folder / program).symlink_to(shutil.which(program))
    environment = {"PATH": str(folder), "PYTHON": sys.executable}
    command = [shutil.which("bash"), SCRIPT, job]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_without_apt_it_lists_exactly_what_the_job_lacks(tmp_path):
    result = run_with_only(tmp_path, "tests", "git", "redis-server", "redis-cli")
    listed = [line.strip() for line in result.stderr.splitlines()[1:]]
    assert result.returncode == 1
    assert listed == ["Java 17 or later", "Maven", "OpenSSL", "Chromium or Google Chrome"]


def test_the_library_alone_needs_no_server(tmp_path):
    assert run_with_only(tmp_path, "venv").returncode == 0
