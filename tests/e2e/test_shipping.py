"""What is installed, and that it works away from the checkout."""

import re
import shutil
import subprocess
import tarfile

import pytest

from support import BINARY, BUILD, ROOT

SHIPPED = [
    "bin/commtest",
    "share/man/man1/commtest.1",
    "share/bash-completion/completions/commtest",
    "share/commtest/ranktables/one_server_4.json",
    "share/commtest/schemas/report.schema.json",
    "share/commtest/schemas/policy.schema.json",
    "share/commtest/schemas/known-issues.schema.json",
]


def output_of(*command, **how):
    return subprocess.run(command, check=True, capture_output=True, text=True, **how).stdout


def unpack(kind, folder):
    """The prefix that `cmake --install`, or one kind of package, gives."""
    if kind == "install":
        output_of("cmake", "--install", BUILD, "--prefix", folder)
        return folder
    if kind == "DEB" and not shutil.which("dpkg-deb"):
        pytest.skip("dpkg-deb is not installed")
    output_of("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", kind, "-B", folder)
    if kind == "DEB":
        output_of("dpkg-deb", "--extract", next(folder.glob("*.deb")), folder / "tree")
    else:
        with tarfile.open(next(folder.glob("*.tar.gz"))) as archive:
            archive.extractall(folder / "tree", filter="data")
    return next((folder / "tree").iterdir())


@pytest.mark.parametrize("kind", ["install", "TGZ", "DEB"])
def test_an_installed_binary_runs_without_the_checkout(tmp_path, kind):
    prefix = unpack(kind, tmp_path)
    assert [name for name in SHIPPED if not (prefix / name).is_file()] == []
    binary = prefix / "bin/commtest"
    assert str(ROOT).encode() + b"/" not in binary.read_bytes()
    # No MPI on PATH: the launcher is found beside the library.
    environment = {"PATH": "/usr/bin:/bin", "HOME": str(tmp_path), "OMPI_MCA_btl": "^ofi"}
    table = prefix / "share/commtest/ranktables/one_server_4.json"
    run = ["--ranktable", table, "--suite", "topology", "--html", "r.html"]
    assert "PASS" in output_of(binary, *run, cwd=tmp_path, env=environment)
    assert "<style>" in (tmp_path / "r.html").read_text()
    explained = output_of(binary, "explain", "ompi-offset-unsigned", cwd=tmp_path, env=environment)
    assert "MPI_Reduce_local(&in" in explained
    links = [
        page.parent / target
        for page in (prefix / "share/doc/commtest").rglob("*.md")
        for target in re.findall(r"\]\((?!https:)([^)#]+)", page.read_text())
    ]
    assert len(links) > 100
    assert [link for link in links if not link.exists()] == []


def commands(*words):
    """Every command's words and its flags, from --help."""
    text = output_of(BINARY, *words, "--help")
    yield words, set(re.findall(r"^ +(?:-\w, *)?(--[a-z-]+)", text, re.MULTILINE))
    listing = re.search(
        r"^subcommands:\n(.*?)(\n\n|\Z)", text, re.IGNORECASE | re.MULTILINE | re.DOTALL
    )
    for name in re.findall(r"^  (\w+) ", listing[1], re.MULTILINE) if listing else []:
        yield from commands(*words, name)


def test_the_man_page_has_just_the_flags_of_the_binary():
    manual = (ROOT / "packaging/commtest.1").read_text().replace("\\-", "-")
    flags = set().union(*(flags for _, flags in commands()))
    assert set(re.findall(r"--[a-z][a-z-]+", manual)) == flags
    assert all(" ".join(words) in manual for words, _ in commands())


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("be", ["bench"]),
        ("ranktable c", ["check", "convert"]),
        ("accept --bad", ["--bad-hosts"]),
        ("-n 4 --suite win", ["win-info"]),
        ("--filter op.minloc.ti", ["op.minloc.tie"]),
    ],
)
def test_completion(line, expected):
    script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _commtest "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
    completion = ROOT / "packaging/commtest.bash"
    assert output_of("bash", "-c", script, completion, BINARY, *line.split()).split() == expected
