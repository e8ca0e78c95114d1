"""Where the dashboard and the sample data are: beside `core` in a checkout, inside it in a wheel."""

from pathlib import Path

_CORE = Path(__file__).resolve().parent
BUNDLE = _CORE / "_bundle" if (_CORE / "_bundle").is_dir() else _CORE.parent
APP = BUNDLE / "app.py"
SAMPLE_DATA = BUNDLE / "sample_data"
