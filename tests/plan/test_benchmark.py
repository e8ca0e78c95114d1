"""The quality bars, through the benchmark's own scorer and the installed command."""

import shlex
import subprocess
import sys
from pathlib import Path

import pytest

BARS = {
    "multimedia": "--min node_f1=0.85 --min edge_f1=0.55 --max ece=0.08",
    "sealtools": "--min node_f1=0.88 --max ece=0.08",
    "toole": "--min node_f1=0.53 --min ndcg5=0.62 --min abstains=0.70 --max ece=0.08",
    "marketplace": "--min node_f1=0.95 --min abstains=1",
}


@pytest.mark.shared
@pytest.mark.parametrize("suite", BARS)
def test_the_suite_meets_its_bars(shared, suite):
    folder, command = shared / "bench" / "plan" / suite, shlex.quote(str(Path(sys.executable).with_name("planscope")))
    files = ["--data", folder / "workflows.json", "--questions", folder / "questions.jsonl", "--command", command]
    ran = subprocess.run(
        [sys.executable, shared / "bench" / "score.py", "plan", *files, *BARS[suite].split()],
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr
