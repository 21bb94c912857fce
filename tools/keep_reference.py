"""Copy the small tables and headline figures of finished runs into results/reference/.

python -m tools.keep_reference results/papers results/leaderboard
"""

import argparse
import shutil
from pathlib import Path

from genesieve.files import WORKFLOW

REFERENCE = WORKFLOW / "results" / "reference"
KEPT = (
    "scores.tsv",
    "claims.tsv",
    "answer.tsv",
    "published.tsv",
    "pairs.tsv",
    "tables/table*.md",
    *(f"tables/{name}.md" for name in ("best_methods", "held_out_accuracy", "ranks*", "not_run")),
    *(f"figures/{name}.png" for name in ("accuracy", "ranks", "trade_offs", "figure*")),
)
# Beyond the first, as in the leaderboard's scores.tsv, a file is no longer a small table.
MOST_FILE_BYTES, MOST_BYTES = 500_000, 3_000_000

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("runs", nargs="+", type=Path)
for run in parser.parse_args().runs:
    files = [path for pattern in KEPT for path in run.glob(f"*/{pattern}")]
    files = [path for path in files if path.stat().st_size <= MOST_FILE_BYTES]
    if not files:
        parser.error(f"{run} holds no finished run")
    shutil.rmtree(REFERENCE / run.name, ignore_errors=True)
    for path in files:
        copy = REFERENCE / run.name / path.relative_to(run)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
if (size := sum(path.stat().st_size for path in REFERENCE.rglob("*.*"))) > MOST_BYTES:
    parser.exit(1, f"{REFERENCE} holds {size:,} bytes, over the limit of {MOST_BYTES:,}. Keep fewer files.\n")
