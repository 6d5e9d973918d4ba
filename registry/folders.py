"""Where `migrations` and `datasets` are: inside an installed package, or beside it in a checkout."""

from pathlib import Path
from typing import Literal


def bundled(name: Literal["migrations", "datasets"]) -> Path:
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name
