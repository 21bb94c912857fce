"""report.html."""

from collections.abc import Sequence
from typing import Any


def render_page(sections: Sequence[str], settings: dict[str, Any]) -> str:
    return ""
