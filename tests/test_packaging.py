import os
import re
import subprocess
import sys
import tomllib
import zipfile

import yaml
from hatchling.builders.wheel import WheelBuilder

from nmfcore._paths import ROOT

CONDA_NAMES = {"matplotlib": "matplotlib-base", "dask[array]": "dask-core"}


def test_environment_yml_lists_what_pyproject_does():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    wanted = project["project"]["dependencies"] + project["dependency-groups"]["dev"]
    wanted = [re.sub(r"^[\w\[\]-]+", lambda name: CONDA_NAMES.get(name[0], name[0]), entry) for entry in wanted]
    environment = yaml.safe_load((ROOT / "environment.yml").read_text(encoding="utf-8"))
    *from_conda, from_pip = environment["dependencies"]
    extras = [f"python{project['project']['requires-python']}", "pip", "--editable ."]
    assert sorted(from_conda + from_pip["pip"]) == sorted(wanted + extras)
    assert environment["channels"] == ["conda-forge", "nodefaults"]


def test_the_wheel_carries_the_data_and_notebooks_and_finds_them(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    for pattern in ("notebooks/*.ipynb", "data/*/*.csv", "data/*/*.npz"):
        carried = sorted(path.name for path in (tmp_path / "site" / "nmfcore").glob(pattern))
        assert carried == sorted(path.name for path in ROOT.glob(pattern)) != []

    code = "import nmfcore._paths; print(nmfcore.load_sotu().metadata.year[0], nmfcore._paths.NOTEBOOKS)"
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment, text=True)
    assert printed.strip() == f"1790 {tmp_path / 'site' / 'nmfcore' / 'notebooks'}"


def test_ci_runs_the_readmes_test_command():
    _, tests = re.findall(
        r"^python3 -m pip .*", (ROOT / "README.md").read_text(encoding="utf-8"), re.MULTILINE
    )
    assert tests in (ROOT / ".ci" / "run").read_text(encoding="utf-8").splitlines()
