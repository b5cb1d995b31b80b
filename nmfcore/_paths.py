"""Where the course lives: inside the package when installed, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
IN_CHECKOUT = not (_PACKAGE / "notebooks").is_dir()
ROOT = _PACKAGE.parent if IN_CHECKOUT else _PACKAGE
DATA = ROOT / "data"
NOTEBOOKS = ROOT / "notebooks"

EXPORT_VARIABLE = "NMFCORE_EXPORT"  # tells a notebook's kernel which figures to write, how and where
