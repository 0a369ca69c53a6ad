"""The repository, as git checks it out on other systems."""

import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def checked_out(folder, *, autocrlf, eol):
    settings = ["-c", f"core.autocrlf={autocrlf}", "-c", f"core.eol={eol}"]
    subprocess.run(["git", *settings, "checkout-index", "--all", f"--prefix={folder}/"], cwd=ROOT, check=True)
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this copy is not a clone")
def test_a_clone_with_the_settings_of_windows_has_the_same_bytes(tmp_path):
    unix = checked_out(tmp_path / "unix", autocrlf="false", eol="lf")
    windows = checked_out(tmp_path / "windows", autocrlf="true", eol="crlf")
    assert Path("README.md") in unix
    assert [name for name in unix if windows[name] != unix[name]] == []
