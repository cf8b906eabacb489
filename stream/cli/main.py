"""Find the command and run it. Only the chosen command is imported, so `--help` is quick.

A command's module has `configure(parser)` and `run(arguments) -> int`.
"""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from importlib import import_module

from stream.errors import Failure
from stream.terminal import printable

COMMANDS = {
    "cluster": "cluster files in one process, with no servers",
    "eval": "cluster a labelled corpus and score it",
    "tune": "fit the settings to a labelled corpus",
    "produce": "send documents to Kafka",
    "worker": "run the read and assign agents",
    "refit": "run the periodic worker",
    "export": "print the clusters in Redis",
    "status": "show the deployment's health",
    "names": "list the largest or latest names",
    "show": "show a name's people",
    "person": "show one person under all their names",
    "why": "explain where a document is, or why two are together or apart",
    "match": "rank a name's people for a short description of one",
    "watch": "look for a person from now on, or for a list of them",
    "unwatch": "remove a watch",
    "watches": "list the watches, with their matches",
    "alerts": "list the alerts in force, or follow them",
    "decide": "confirm, dismiss or reopen an alert",
    "tail": "follow the updates",
    "console": "serve the operators' web page",
    "same": "say that two documents are about one person",
    "different": "say that two documents are about different people",
    "unsure": "withdraw a judgement",
    "delete": "remove a document",
    "forget": "remove a name, or one person",
    "allow": "end what a name refuses",
    "rejected": "list rejected messages, or send them again",
    "perplexity": "show or pin how common a name is, import names, fit the classes",
    "sample": "draw a stratified sample of names for evaluation",
    "check": "verify a live deployment's invariants",
    "backup": "write the state to a file",
    "restore": "bring back a backup, in a new epoch",
    "rebuild": "build the state again from the documents topic, in a new epoch",
    "configure": "change a live deployment's settings, or print them",
    "upgrade": "migrate what an earlier release stored",
    "schema": "print a topic's JSON Schema",
}


_SHARED_MODULES = {"corrections": ("same", "different", "unsure", "delete", "forget", "allow")}


def module_of(command: str) -> str:
    """The module that configures and runs a command."""
    shared = (module for module, commands in _SHARED_MODULES.items() if command in commands)
    return f"stream.cli.{next(shared, command)}"


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Names come in every script, and JSON is UTF-8 whatever the locale.
        sys.stdout.reconfigure(encoding="utf-8")
    words = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(prog="namedis", description="Tell namesakes apart.")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if words[:1] == [name]:
            module = import_module(module_of(name))
            module.configure(command)
    arguments = parser.parse_args(words)
    try:
        with getattr(arguments, "failures", nullcontext)(arguments):
            status: int = module.run(arguments)
        sys.stdout.flush()
    except Failure as failure:
        print(f"namedis: {printable(str(failure))}", file=sys.stderr)
        return failure.status
    except OSError as error:
        # A broken pipe means that the reader has left, as `head` does, and needs no message.
        if not isinstance(error, BrokenPipeError):
            cause = ": ".join(str(part) for part in (error.filename, error.strerror) if part)
            print(f"namedis: {printable(cause or str(error))}.", file=sys.stderr)
        _flush_or_discard_output()
        return 1
    except KeyboardInterrupt:
        return 130
    return status


def _flush_or_discard_output() -> None:
    """Output that cannot be written would make Python print a traceback at exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
