"""The `stack` command."""

import argparse
import sys
from pathlib import Path

from .process import StackError
from .stack import LocalStack

KINDS = {
    "secure": "use SASL, TLS and a Redis password",
    "cluster": "run Redis as a three-node cluster",
    "replicated": "run three brokers, and Redis with a replica and three Sentinels",
}


def main() -> int:
    arguments = _parser().parse_args()
    try:
        if arguments.action == "up":
            kinds = {kind: getattr(arguments, kind) for kind in KINDS}
            stack = LocalStack(arguments.folder, **kinds)
            stack.up()
            for variable, value in stack.environment().items():
                print(f"{variable}={value}")
        elif (arguments.folder / "options.json").exists():
            LocalStack(arguments.folder).down()
        else:
            print(f"stack: {arguments.folder} holds no stack; nothing to stop.", file=sys.stderr)
    except (StackError, OSError) as error:
        print(f"stack: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="stack",
        description="Run a real Kafka and a real Redis on loopback, without Docker. `up` starts "
        "whichever is not running and prints the settings; `down` stops both and keeps the data.",
    )
    parser.add_argument("action", choices=["up", "down"])
    parser.add_argument("folder", metavar="DIR", type=Path, help="for data, logs and pid files")
    kind = parser.add_mutually_exclusive_group()
    for name, meaning in KINDS.items():
        kind.add_argument(f"--{name}", action="store_true", help=meaning)
    return parser
