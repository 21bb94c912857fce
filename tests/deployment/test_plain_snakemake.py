import json

from tests.deployment.runs import KEEP_SCRIPTS, ROOT, SNAKEMAKE, files_with, run, tables, write_study
from tests.support import serve

PARENT = f"""
configfile: "parent.json"

rule all:
    input: "best.tsv"

onsuccess:
    print("the parent's handler ran")

module genesieve:
    snakefile: {str(ROOT / "Snakefile")!r}
    config: config["genesieve"]
    prefix: "benchmark"

use rule * from genesieve as genesieve_*

rule best:
    input: rules.genesieve_tables_s.output[0]
    output: "best.tsv"
    shell: "cp {{input}} {{output}}"
"""


def test_use_as_a_module(tmp_path):
    write_study(tmp_path, name="tiny")
    ours = json.loads((tmp_path / "tiny.json").read_text())
    (tmp_path / "parent.json").write_text(json.dumps({"genome": "hg38", "seed": "theirs", "genesieve": ours}))
    (tmp_path / "Snakefile").write_text(PARENT)
    command = [*SNAKEMAKE[:3], "--cores", "1", "--configfile", "parent.json"]

    assert "the parent's handler ran" in run(tmp_path, *command)
    assert (tmp_path / "best.tsv").read_text() == tables(tmp_path / "benchmark/results/tiny")["scores.tsv"]
    assert not (tmp_path / "results").exists()
    assert "Nothing to be done" in run(tmp_path, *command)

    mine = tmp_path / "benchmark/results/tiny/s/genes.tsv"
    mine.write_text("my own")
    assert str(mine) in run(tmp_path, *command, "--forceall", succeeds=False)
    assert mine.read_text() == "my own"


def test_urls_are_fetched_and_a_failure_fails_the_run(tmp_path):
    with serve({"counts.csv": b"gene,a,b\n"}) as server:
        files = {"expression": f"{server.url}/counts.csv", "labels": f"{server.url}/gone.csv?key=hunter2"}
        study = {"task": "clustering", "datasets": ["remote"], "methods": {"kmeans": {}}}
        write_study(tmp_path, datasets={"remote": files}, studies={"s": study})
        output = run(
            tmp_path, *SNAKEMAKE, "--cores", "2", "--configfile", "tiny.json", KEEP_SCRIPTS, succeeds=False
        )
    assert list(tmp_path.glob(".snakemake/scripts/*.py")) and "hunter2" not in output
    assert files_with(tmp_path, "hunter2") == [tmp_path / "tiny.json"]
    assert [path.read_bytes() for path in (tmp_path / "resources").iterdir()] == [b"gene,a,b\n"]
    assert "Failed (1 job)" in output and "404" in output
