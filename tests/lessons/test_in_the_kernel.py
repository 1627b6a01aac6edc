"""The harness itself, on a small course: what must fail does, and a lesson runs once."""

import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook, new_output

ROOT = Path(__file__).parents[2]
TESTS = """
from pathlib import Path
from lesson_tools import run_lesson

LESSON = Path(__file__).parents[2] / "notebooks" / "{0}_small.ipynb"

def test_right_{0}():
    assert run_lesson(LESSON)[1]["answer"] == 42

def test_wrong_{0}():
    assert run_lesson(LESSON)[1]["answer"] == 43

def test_left_out_{0}():
    __import__("pytest").skip("no such tool")
"""


def test_stale_outputs_and_false_claims_fail_and_a_sound_lesson_runs_once(tmp_path, monkeypatch):
    monkeypatch.delenv("GRIDQ_NO_SKIPS", raising=False)
    for folder in ("notebooks", "tests/lessons"):
        (tmp_path / folder).mkdir(parents=True)
    for file in ("conftest.py", "pyproject.toml", "tests/conftest.py"):
        shutil.copy(ROOT / file, tmp_path / file)
    for number, saved in [("01", "42\n"), ("02", "stale\n")]:
        tally = f"with open({str(tmp_path / number)!r}, 'a') as file: file.write('ran ')"
        cell = new_code_cell(f"{tally}\nprint(answer := 42)", execution_count=1)
        cell.outputs = [new_output("stream", text=saved)]
        nbformat.write(new_notebook(cells=[cell]), tmp_path / f"notebooks/{number}_small.ipynb")
        (tmp_path / f"tests/lessons/test_lesson_{number}.py").write_text(TESTS.format(number))
    ours = f"pythonpath='{ROOT.as_posix()}' '{ROOT.as_posix()}/tests'"
    command = [sys.executable, "-m", "pytest", "-o", ours, "-rfs"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    failed = [line.split("::")[1].split(" - ")[0] for line in said.splitlines() if "FAILED" in line]
    assert failed == ["test_wrong_01", "Cell 0", "test_wrong_02"], said
    assert "3 failed, 3 passed, 2 skipped" in said and "assert 42 == 43" in said
    assert [(tmp_path / number).read_text() for number in ("01", "02")] == ["ran ", "ran ran "]
