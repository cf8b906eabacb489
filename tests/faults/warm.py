"""Imported by the process that commands are forked from, so that each starts with all this done."""

import gc
import importlib
import pkgutil

import stream.cli
import tests.faults.launcher  # noqa: F401
from namedis import Disambiguator, Document

for _module in pkgutil.iter_modules(stream.cli.__path__, "stream.cli."):
    importlib.import_module(_module.name)
_engine = Disambiguator()
_engine.add(Document("Ada Early", id="1", text="Ada Early loads the word lists."))
_engine.refit()
gc.freeze()
