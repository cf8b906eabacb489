import json
import os
import resource
import subprocess
import sys

from tests.stream.readers.extremes import HANDLED, REFUSED, SMALL
from tests.stream.readers.samples import read


def cluster_within_1_gb(folder, files):
    """Each page gets an id of its own, so that it can be seen in the result."""
    for number, (file, make) in enumerate(files.items()):
        content = make(f"after-{number}").replace(b'"extreme"', b'"extreme-%d"' % number)
        (folder / file).write_bytes(content)
    done = subprocess.run(
        [sys.executable, "-m", "stream", "cluster", *files, "--name=Ana Ruiz", "--format=jsonl"],
        cwd=folder,
        # The cap is on address space, of which each thread of the BLAS reserves its own.
        env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9)),
        capture_output=True,
        text=True,
    )
    return done, {json.loads(line)["id"] for line in done.stdout.splitlines()}


def test_input_at_the_limits_is_clustered_and_past_them_refused_by_name_within_1_gb(tmp_path):
    refused = {file: make for file, (_, make) in REFUSED.items()}
    done, ids = cluster_within_1_gb(tmp_path, HANDLED | refused)
    assert done.returncode == 1
    # The record beside each extreme one is kept too.
    assert ids == {
        *(f"extreme-{number}" for number in range(len(HANDLED))),
        *(f"after-{number}" for number in range(len(HANDLED | refused))),
    }
    errors = (line for line in done.stderr.splitlines() if "warning:" not in line)
    for line, (file, (reason, _)) in zip(errors, REFUSED.items(), strict=True):
        assert line.startswith(f"namedis: {file}")
        assert line.endswith(f"[{reason}]")


def test_a_file_of_stray_quotes_is_not_read_again_and_again(tmp_path):
    # Each of these rows opens a quote that no later row closes.
    content = "name,text\n" + 'x","y\n' * 50_000
    documents, problems = read(tmp_path / "a.csv", content)
    assert not documents
    assert "up to 50001" in problems[-1].detail
    assert len(problems) == 2


def test_a_message_of_exactly_8_mib_is_taken(tmp_path):
    line = SMALL.strip().replace(b"orchids", b"o" * ((8 << 20) - len(SMALL.strip()) + 7))
    assert len(line) == 8 << 20
    documents, problems = read(tmp_path / "a.jsonl", line + b"\r\n" + line[:-2] + b'o"}\n')
    assert (len(documents), [problem.reason for problem in problems]) == (1, ["too_large"])
