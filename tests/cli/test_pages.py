import json
import os
import re
import shutil
import subprocess
from html import unescape
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from simulate import two_classes

from seqtell.cli.app import run

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
AWKWARD = ["<script>alert(1)</script>", "=1+1", "_$5 & $10"]
MEASURE = """<script>
const sizes = selector => [...document.querySelectorAll(selector)].map(each => each.getBoundingClientRect().height);
document.body.dataset.measured = JSON.stringify({
  overflow: document.documentElement.scrollWidth - innerWidth, letters: sizes("use"), charts: sizes("svg.chart")});
</script>"""


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    """Every kind of page, from data whose ids and classes look like markup and formulas."""
    folder, (sequences, _) = (
        tmp_path_factory.mktemp("pages"),
        two_classes(np.random.default_rng(3), 120, word="TGACGTCATC"),
    )
    labels = np.repeat(AWKWARD, [120, 60, 60])
    pd.DataFrame({"id": labels, "sequence": sequences, "label": labels}).to_csv(table := folder / "in.csv", index=False)
    for arguments in (
        ["fit", table, "--folds", "3"],
        ["discover", table],
        ["enrich", "jaspar:insects", table],
        ["explain", folder / "fit/model.seqtell", table, "--top", "3"],
    ):
        assert run([*map(str, arguments), "-o", str(folder / arguments[0]), "--quiet", "--debug"]) == 0
    return folder


@pytest.mark.parametrize("name", ["fit", "discover", "enrich", "explain"])
def test_a_page_is_offline_and_users_text_stays_text(pages, name):
    page = (pages / name / "report.html").read_text(encoding="utf-8")
    assert "<script" not in page
    assert AWKWARD[0] in unescape(page)
    assert not re.findall(r"""(?:src|href)=["'](?!#)|url\((?!#)|@import""", page)
    for table in (pages / name).glob("*.tsv"):
        assert not re.search(r"(^|\t)=", table.read_text(encoding="utf-8"), re.MULTILINE)


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
@pytest.mark.parametrize(("name", "width"), [("fit", 1200), ("fit", 500), ("enrich", 1200), ("explain", 1200)])
def test_a_page_draws_in_a_browser_without_overflow(pages, tmp_path, name, width):
    page = re.sub("<meta http-equiv.*", "", (pages / name / "report.html").read_text(encoding="utf-8"))
    (measured := Path(tmp_path, "page.html")).write_text(page.replace("</body>", MEASURE + "</body>"), encoding="utf-8")
    flags = (
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
        "--disable-component-update --disable-sync"
    )
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    arguments = [
        *flags.split(),
        *as_root,
        f"--user-data-dir={tmp_path / 'profile'}",
        f"--window-size={width},900",
        "--dump-dom",
    ]
    dom = subprocess.run(
        [CHROMIUM, *arguments, measured.as_uri()], capture_output=True, encoding="utf-8", timeout=90, check=True
    ).stdout
    layout = json.loads(unescape(re.search(r'data-measured="([^"]*)"', dom)[1]))
    assert layout["overflow"] <= 0
    assert max(layout["letters"]) > 30
    assert [height > 100 for height in layout["charts"]] == [True] * (3 if name == "fit" else 0)
