"""The configs that `compare` and `discover` save. Each belongs to the output folder that it lies in."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

HEADER = "# Edit this, then run it again with `genesieve run` and this file's path.\n"


def has_header(path: Path) -> bool:
    return path.is_file() and not path.is_symlink() and HEADER.strip().encode() in path.read_bytes()


def own_outdir(path: Path, config: Mapping[str, Any]) -> Path | None:
    """The folder of a saved config, unless the user has given it another. None for any other config."""
    folder = path.resolve().parent
    launches = list(folder.glob("work/configs/*.json"))
    # An editor may have dropped the header.
    if not (has_header(path) or (launches and "base_dir" in config and path.name.startswith("config."))):
        return None
    if "outdir" not in config:
        return folder
    # Release 0.2.0 saved an outdir, which in a copied or moved folder still names the original.
    named = (
        Path(str(config.get("base_dir", "."))).expanduser() / Path(str(config["outdir"])).expanduser()
    ).resolve()
    former_homes = {json.loads(launch.read_bytes()).get("code_dir") for launch in launches}
    return folder if str(named) in former_homes or has_header(named / "config.yaml") else None
