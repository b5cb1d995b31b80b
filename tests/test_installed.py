"""The commands of a read-only installation, from a wheel and from a git URL, far from the checkout."""

import ensurepip
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import urllib.request
from importlib.metadata import distributions
from pathlib import Path
from types import SimpleNamespace

import pytest
from hatchling.builders.wheel import WheelBuilder

from nmfcore._paths import NOTEBOOKS, ROOT
from nmfcore.cli import course

QUICK = "03_intermediate_simplex"  # compiles no kernels
AS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0
# Root writes to read-only folders, unless it gives up this capability.
OBEY_PERMISSIONS = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if AS_ROOT else []


def git_url(folder):
    """A repository of the files as they are now, whether or not they are committed."""
    if not shutil.which("git"):
        pytest.skip("no git on PATH")
    git = ["git", f"--git-dir={folder / '.git'}", f"--work-tree={ROOT}", "-c", "commit.gpgsign=false"]
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    paths = ["pyproject.toml", "README.md", "LICENSE", ".gitignore", "nmfcore", "data", "notebooks"]
    subprocess.run(["git", "init", "-q", folder], check=True)
    subprocess.run([*git, "add", *paths], cwd=ROOT, check=True)
    subprocess.run([*git, *identity, "commit", "-qm", "Snapshot"], cwd=ROOT, check=True)
    return f"git+{folder.as_uri()}"


def wheel(folder):
    return next(WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"]))


@pytest.fixture(scope="module", params=[wheel, git_url], ids=["wheel", "git"])
def installed(request, tmp_path_factory):
    """Only nmfcore is installed. It shadows the checkout, and borrows this environment's dependencies."""
    if os.name != "posix" or (AS_ROOT and not shutil.which("setpriv")):
        pytest.skip("cannot make a folder read-only here")
    source, site, home = map(tmp_path_factory.mktemp, ["source", "site", "home"])
    # A virtual environment made by uv has no pip, but Python carries a wheel of it.
    bundled = Path(sysconfig.get_config_var("WHEEL_PKG_DIR") or Path(ensurepip.__file__).parent / "_bundled")
    pip = {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, bundled.glob("pip-*.whl")))}
    options = ["--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir", "--target", site]
    command = [sys.executable, "-m", "pip", "--isolated", "install", "-q", *options, request.param(source)]
    subprocess.run(command, env=pip, cwd=home, check=True)
    subprocess.run(["chmod", "-R", "a-w", site], check=True)

    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    environment |= {"PYTHONPATH": str(site), "HOME": str(home), "XDG_CACHE_HOME": str(home / "cache")}

    def run(*arguments, cwd, program=site / "bin" / "nmfcore"):
        command = [*OBEY_PERMISSIONS, program, *arguments]
        return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)

    yield SimpleNamespace(site=site, home=home, environment=environment, run=run)
    subprocess.run(["chmod", "-R", "u+w", site], check=True)


def test_the_package_has_the_course_and_cannot_be_written_to(installed, tmp_path):
    package = installed.site / "nmfcore"
    for pattern in ("notebooks/*.ipynb", "notebooks/pictures/*.py", "data/*/*.csv", "data/**/*.npz"):
        carried = sorted(path.name for path in package.glob(pattern))
        assert carried == sorted(path.name for path in ROOT.glob(pattern) if ".part" not in path.name) != []
    code = "from nmfcore._paths import NOTEBOOKS; print(NOTEBOOKS); (NOTEBOOKS / 'new').touch()"
    result = installed.run("-c", code, program=sys.executable, cwd=tmp_path)
    assert result.stdout.strip() == str(package / "notebooks")
    assert "PermissionError" in result.stderr


def test_the_metadata_has_the_licence_and_the_terms_of_the_data(installed):
    (package,) = distributions(name="nmfcore", path=[str(installed.site)])
    assert package.metadata["License-Expression"] == "BSD-3-Clause"
    for name in ("LICENSE", "data/README.md"):
        assert package.read_text(f"licenses/{name}") == (ROOT / name).read_text(encoding="utf-8")


def test_topics_runs_and_caches_its_kernels_at_home(installed, tmp_path):
    result = installed.run("topics", "-k", "10", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert "government" in result.stdout
    assert list(installed.home.rglob("*.nbi")) and not list(installed.site.rglob("*.nbi"))


def test_reproduce_draws_into_the_current_folder(installed, tmp_path):
    result = installed.run("reproduce", QUICK, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    expected = {f"{name}.svg" for name in course.captions(course.read_notebook(NOTEBOOKS / f"{QUICK}.ipynb"))}
    assert {path.name for path in (tmp_path / "figures").iterdir()} == {"README.md", *expected}


def test_lab_serves_writable_copies_and_keeps_an_edited_one(installed, tmp_path, lab):
    edited = tmp_path / f"{QUICK}.ipynb"
    edited.write_text("my notes")
    command = [*OBEY_PERMISSIONS, installed.site / "bin" / "nmfcore"]
    with lab(tmp_path, command, installed.environment) as server:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"{server.url}api/contents?token={server.token}") as response:
            served = [entry for entry in json.load(response)["content"] if entry["type"] == "notebook"]
    assert sorted(entry["name"] for entry in served) == [path.name for path in course.notebooks()]
    assert all(entry["writable"] for entry in served)
    assert edited.read_text() == "my notes"
    code = "import pictures.triangle; open(pictures.triangle.__file__, 'a')"
    assert installed.run("-c", code, program=sys.executable, cwd=tmp_path).returncode == 0
