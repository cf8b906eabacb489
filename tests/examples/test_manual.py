"""The commands that the manual shows with a prompt are run, and must print what it shows."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from tests.stream.deployment import Deployment

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def commands(page):
    blocks = "".join(re.findall(r"```console\n(.*?)```", page.read_text(), re.DOTALL))
    return re.findall(r"^\$ namedis (.*)\n((?:(?!\$ ).*\n)*)", blocks, re.MULTILINE)


@pytest.mark.parametrize("page", [*filter(commands, PAGES)], ids=lambda page: page.name)
def test_the_commands_print_what_the_page_shows(page, servers, tmp_path):
    def placed(word):
        folder = {"examples": ROOT, "state.backup": tmp_path}.get(word.partition("/")[0])
        return folder / word if folder else word

    with Deployment(servers, tmp_path) as deployment:
        for line, shown in commands(page):
            if not line.startswith("cluster") and not deployment.processes:
                deployment.worker("--partitions", 2)
            result = deployment.run(*map(placed, shlex.split(line)))
            assert result.returncode == 0, (line, result.stdout, result.stderr)
            flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            is_shown = doctest.OutputChecker().check_output(shown or "...", result.stdout, flags)
            assert is_shown, (line, result.stdout)
            if deployment.processes:
                deployment.settle()


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    def anchors(path):
        headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}

    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), (file, anchor)
