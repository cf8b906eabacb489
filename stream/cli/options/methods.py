"""The flags that choose a method and its settings."""

import argparse
import os

from namedis.methods.interface import Method
from namedis.registry import DEFAULT_METHOD, METHODS, make_method
from namedis.settings import Settings
from stream.errors import WrongUsage


def add_method_options(parser: argparse.ArgumentParser) -> None:
    """Add `--method`, `--settings` and `--no-refit`."""
    parser.add_argument(
        "--method", choices=METHODS, default=DEFAULT_METHOD, help=f"default {DEFAULT_METHOD}"
    )
    add_settings_option(parser)
    parser.add_argument(
        "--no-refit",
        dest="refit",
        action="store_false",
        help="leave what a new deployment holds before its first refit",
    )


def add_settings_option(parser: argparse._ActionsContainer) -> None:
    """Add `--settings`."""
    parser.add_argument(
        "--settings",
        metavar="FILE",
        default=os.environ.get("NAMEDIS_SETTINGS") or None,
        help="parameters in TOML, such as `namedis tune` writes (NAMEDIS_SETTINGS)",
    )


def chosen_method(arguments: argparse.Namespace) -> Method:
    """The method that the flags ask for."""
    return make_method(arguments.method, chosen_settings(arguments))


def chosen_settings(arguments: argparse.Namespace) -> Settings:
    """The settings in the file that the flag names, or the defaults."""
    try:
        return Settings.read(arguments.settings) if arguments.settings else Settings()
    except (OSError, ValueError) as error:
        cause = str(getattr(error, "strerror", None) or error).rstrip(".")
        raise WrongUsage(f"Cannot use the settings in {arguments.settings}: {cause}.") from None
