"""Follows the manual as a reader would."""
import os
import re
import subprocess

import pytest
from tools import BUILD, ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_tutorial_prints_what_it_shows(tmp_path):
    blocks = re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.S)
    sessions = [text.splitlines() for kind, text in blocks if kind == "console"]
    for text in (text for kind, text in blocks if kind == "c"):
        (tmp_path / text.split()[1]).write_text(text)
    for lines in sessions:
        script = "\n".join(line[2:] for line in lines if line.startswith("$ "))
        done = subprocess.run(["sh", "-c", script], cwd=tmp_path, text=True, timeout=60,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              env=os.environ | {"PATH": f"{BUILD / 'bin'}:{os.environ['PATH']}"})
        assert done.stdout.splitlines() == [line for line in lines if not line.startswith("$ ")]
    assert len(sessions) >= 5


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = re.sub(r"```.*?```|`.*?`", "", page.read_text(), flags=re.S)
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", text)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_names_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
