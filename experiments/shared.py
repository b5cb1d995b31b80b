"""The benchmark corpora and the yardstick, which live outside the repository. NMFCORE_SHARED says where."""

from runpy import run_path
from types import SimpleNamespace

from .record import SHARED

if not (SHARED / "yardstick.py").exists():
    raise SystemExit(f"{SHARED} has no yardstick.py. Set NMFCORE_SHARED to the folder of benchmark data.")
yardstick = SimpleNamespace(**run_path(str(SHARED / "yardstick.py")))

REPORT_SPLIT = 1  # split 0 was used for tuning
