#!/usr/bin/env python3
"""Set up .venv from the lock file, then run one task. Needs only Python 3.11+ and pip.

python3 tasks.py example     build a corpus from examples/ into corpus/
python3 tasks.py test        run the quick tests; further arguments go to pytest
python3 tasks.py setup       only set up; further arguments go to `uv sync`
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
UV = ROOT / ".tools" / "uv" / "bin" / "uv"
BIN = ROOT / ".venv" / "bin"
TASKS = {
    "example": [BIN / "kohinga", "build", "examples/recipe.toml", "--out", "corpus"],
    "test": [BIN / "pytest", "-q", "-n", "2"],
}


def run(*command: object) -> None:
    environment = {**os.environ, "UV_PROJECT_ENVIRONMENT": str(BIN.parent), "VIRTUAL_ENV": str(BIN.parent)}
    if status := subprocess.call([str(word) for word in command], cwd=ROOT, env=environment):
        sys.exit(status)


def main(task: str = "", *arguments: str) -> None:
    if task not in (*TASKS, "setup") or sys.version_info < (3, 11):
        sys.exit(__doc__)
    if not UV.exists():
        run(sys.executable, "-m", "pip", "install", "--quiet", "--target", UV.parent.parent, "uv>=0.9")
    sync = [UV, "sync", "--quiet", "--frozen", "--inexact", "--python", sys.executable]
    # Where Python is told not to cache bytecode, every command would otherwise compile these afresh.
    run(sys.executable, "-m", "compileall", "-q", "kohinga", "beam_jobs", "transforms", "schemas")
    if task == "setup":
        run(*sync, *arguments)
    else:
        run(*sync, *(["--no-dev"] if task == "example" else []))
        run(*TASKS[task], *arguments)


if __name__ == "__main__":
    main(*sys.argv[1:])
