"""The manual's examples run, on a made-up genome with the file names that they use."""

import gzip
import re
import shlex
import shutil
from pathlib import Path

import pytest

from seqtell.cli.app import seqtell

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("name", ["peaks.md", "gene-lists.md"])
def test_a_tutorials_commands_run(command, world, name):
    shutil.copytree(world.folder, ".", dirs_exist_ok=True)
    rows = (f"{c}\t{at + 3}\t.\t{world.contigs[c][at + 2]}\tN\n" for c, at in [*world.summits[:5], ("chr1", 2260)])
    Path("cohort.vcf.gz").write_bytes(gzip.compress("".join(rows).encode()))
    Path("blacklist.bed").write_text("chr1\t0\t5000\n")
    changes = (f"{gene[0]},{3 * (number % 3 == 2) + number / 1000},0.01\n" for number, gene in enumerate(world.genes))
    Path("deseq2.csv").write_text("gene,log2FoldChange,padj\n" + "".join(changes))
    lines = "".join(blocks(ROOT / "docs" / name, "sh")).replace("\\\n", "").splitlines()
    assert len(lines) >= 4
    for program, *arguments in map(shlex.split, lines):
        assert program == "seqtell"
        command(*arguments, *["--folds", 2] * (arguments[0] == "fit"))
        assert Path(arguments[arguments.index("-o") + 1]).exists()


def test_the_library_pages_examples_run(fitted, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(fitted / "yes.fa", "promoters.fa")
    shutil.copy(fitted / "no.fa", "background.fa")
    exec("".join(blocks(ROOT / "docs/library.md", "python")), names := {})
    assert names["evaluation"].beats("composition")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_options_exist(page):
    text = page.read_text(encoding="utf-8")
    assert [link for link in re.findall(r"\]\((?!http)([^)#]+)", text) if not (page.parent / link).exists()] == []
    options = {name for own in seqtell.commands.values() for parameter in own.params for name in parameter.opts}
    assert set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text)) <= options | {"--help", "--version", "--no-deps"}
