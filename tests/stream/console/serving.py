"""Start a console as an operator does."""

import re

TOKEN = "correct-horse-battery"


def serve(deployment, token="", *options):
    """The process, and the address that it printed."""
    plain = deployment.environment
    deployment.environment = plain | {"NAMEDIS_CONSOLE_TOKEN": token}
    process = deployment.start("console", "--port", 0, *options)
    deployment.environment = plain
    process.wait_for("/\n")
    return process, re.search(r"http://\S+", process.log)[0]
