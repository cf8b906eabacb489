"""The public surface as a set of statements, each of which a later release must keep true.

`python -m tests.surface.describe` prints them. Run at a release, that makes the file to keep.
"""

import argparse
import dataclasses
import inspect
import typing
from collections.abc import Iterator
from importlib import import_module
from unittest.mock import patch

from stream.cli.main import COMMANDS, main
from stream.console.app import create_app

PACKAGES = ("namedis", "stream.client")
SPECIAL = ("__init__", "__enter__", "__exit__", "__iter__")


def statements() -> set[str]:
    return {*python_statements(), *command_statements(), *api_statements()}


def public_objects() -> dict[str, object]:
    modules = {package: import_module(package) for package in PACKAGES}
    return {
        f"{package}.{name}": getattr(module, name)
        for package, module in modules.items()
        for name in module.__all__
    }


def reachable_classes() -> set[type]:
    """The public classes, and those of their fields, which users receive too."""
    found, waiting = set(), list(public_objects().values())
    while waiting:
        kind = waiting.pop()
        waiting += typing.get_args(kind)
        ours = getattr(kind, "__module__", "").startswith(("namedis", "stream"))
        if ours and inspect.isclass(kind) and kind not in found:
            found.add(kind)
            waiting += typing.get_type_hints(kind).values()
    return found


def python_statements() -> Iterator[str]:
    for name, value in public_objects().items():
        yield f"python {name}"
        if inspect.isfunction(value):
            yield from signature(name, value)
    for kind in reachable_classes():
        label = kind.__name__
        yield from (
            f"python {label} is a {base.__name__}"
            for base in kind.__mro__[1:-1]
            if issubclass(kind, Exception)
        )
        if dataclasses.is_dataclass(kind):
            yield from (f"python {label}.{field.name}" for field in dataclasses.fields(kind))
        for name, member in inspect.getmembers(kind, inspect.isroutine):
            ours = inspect.isfunction(getattr(member, "__func__", member))
            if ours and (name in SPECIAL or not name.startswith("_")):
                yield from signature(f"{label}.{name}", member)


def signature(label: str, function) -> Iterator[str]:
    yield f"python {label}()"
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        if each.kind is each.POSITIONAL_OR_KEYWORD:
            yield f"python {label}() takes {each.name} at {place}"
        yield f"python {label}() takes {each.name}"
        if each.default is each.empty and each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL):
            yield f"required: python {label}() {each.name}"


def parser_of(command: str) -> argparse.ArgumentParser:
    """The parser that the program builds, caught as it is about to read the arguments."""
    caught = []

    def catch(parser, *_):
        caught.append(parser._subparsers._group_actions[0].choices[command])
        raise InterruptedError

    with patch.object(argparse.ArgumentParser, "parse_args", catch):
        try:
            main([command])
        except InterruptedError:
            return caught[0]
    raise AssertionError("The arguments were never parsed.")


def command_statements() -> Iterator[str]:
    for command in COMMANDS:
        yield f"command {command}"
        actions = parser_of(command)._actions
        for place, action in enumerate(each for each in actions if not each.option_strings):
            yield f"command {command} takes argument {place}"
            if action.required:
                yield f"required: command {command} argument {place}"
        for action in actions:
            for flag in action.option_strings:
                yield f"command {command} {flag}{'' if action.nargs == 0 else ' VALUE'}"
                yield from (f"command {command} {flag} {choice}" for choice in action.choices or ())
                if action.required:
                    yield f"required: command {command} {flag}"


def api_statements() -> Iterator[str]:
    document = create_app(None, "").openapi()
    schemas = document["components"]["schemas"]
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            route = f"api {method.upper()} {path}"
            yield route
            for parameter in operation.get("parameters", ()):
                yield f"{route} takes {parameter['name']}"
                if parameter["required"]:
                    yield f"required: {route} {parameter['name']}"
            for content in operation.get("requestBody", {}).get("content", {}).values():
                yield from shape(f"{route} body", content["schema"], schemas)
                body = schemas.get(content["schema"].get("$ref", "").rpartition("/")[2], {})
                yield from (f"required: {route} body.{field}" for field in body.get("required", ()))
            status = min(operation["responses"])
            yield f"{route} answers {status}"
            for content in operation["responses"][status].get("content", {}).values():
                yield from shape(f"{route} gives ", content["schema"], schemas)


def shape(label: str, schema: dict, schemas: dict) -> Iterator[str]:
    """Each value in a JSON document, by its path and type. The names of schemas play no part."""
    schema = schemas[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
    for option in schema.get("anyOf", ()):
        yield from shape(label, option, schemas)
    for field, inner in schema.get("properties", {}).items():
        yield from shape(f"{label}.{field}", inner, schemas)
    for inner in [*schema.get("prefixItems", ()), *filter(None, [schema.get("items")])]:
        yield from shape(f"{label}[]", inner, schemas)
    if schema.get("type") not in (None, "object", "array", "null"):
        yield f"{label}: {schema['type']}"


if __name__ == "__main__":
    print(*sorted(statements()), sep="\n")
