"""Imported by the process that commands are forked from, so that each starts with all this done."""

import gc
import importlib
import io
import pkgutil
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import uvicorn.protocols.http.auto  # noqa: F401

import stream
import tests.faults.launcher  # noqa: F401
from stream.cli.main import main
from stream.worker.interpreter import load_tables

EXAMPLES = Path(__file__).parents[2] / "examples"

for _module in pkgutil.walk_packages(stream.__path__, "stream."):
    if _module.name != "stream.__main__":
        importlib.import_module(_module.name)
load_tables()
with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
    _news = [str(EXAMPLES / name) for name in ("feed.jsonl", "news.jsonl")]
    main(["cluster", *_news, "--discover", "--jobs=1", f"--watches={EXAMPLES / 'customers.csv'}"])
    main(["cluster", str(EXAMPLES / "people.jsonl"), "--jobs=1"])
gc.freeze()
