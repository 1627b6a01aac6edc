"""A course over time: marking by hand, regrading, an interruption, and no sandbox."""

import json
import os
import shutil
import subprocess
import sys
import time
import urllib.request

import nbformat
import pytest
from class_of_students import (
    cell,
    feedback,
    grades,
    gridq,
    hand_in,
    insert,
    needs_bubblewrap,
    release,
    solved,
)
from nbgrader.api import Gradebook

from gridq_classroom.grading import sandbox
from tools.browser import server_url

NAME = "template"


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    gridq("new-course", course := tmp_path_factory.mktemp("released") / "course")
    assert release(course, NAME, ["ada", "bob"]) == 0
    return course


@pytest.fixture
def course(released, tmp_path):
    course = shutil.copytree(released, tmp_path / "course")
    for student in ("ada", "bob"):
        book = solved(course, NAME, student, written=student == "ada")
        hand_in(book, tmp_path / "in" / student / f"{NAME}.ipynb")
    return course


def grade(course, *options):
    return gridq("grade", course, NAME, course.parent / "in", *options)


def summary(course):
    return {student: (row["score"], row["status"]) for student, row in grades(course, NAME).items()}


def mark_in_formgrader(course, student, score):
    """Open the student's page in a real server, and save a mark as that page does."""
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        mark = book.find_grade("in_words", NAME, NAME, student)
        page, address = f"submissions/{mark.notebook.id}/", f"api/grade/{mark.id}"
    home = course.parent
    private = {f"JUPYTER_{kind}_DIR": str(home) for kind in ("CONFIG", "RUNTIME", "DATA")}
    command = [sys.executable, "-m", "jupyter_server", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    with open(home / "log", "w") as log:
        environment = os.environ | private | {"JUPYTER_TOKEN": "marker"}
        server = subprocess.Popen(command, cwd=course, env=environment, stdout=log, stderr=log)
    try:
        url, headers = server_url(home, server) + "formgrader/", {"Authorization": "token marker"}
        fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
        assert b"Only the entry" in fetch(urllib.request.Request(url + page, None, headers)).read()
        body = json.dumps({"manual_score": score}).encode()
        fetch(urllib.request.Request(url + address, body, headers, method="PUT")).read()
    finally:
        server.terminate()
        server.wait(60)


@needs_bubblewrap
def test_marks_given_by_hand_survive_regrading(course, capsys):
    assert grade(course) == 0
    assert summary(course) == {"ada": ("7", "unmarked"), "bob": ("7", "ok")}
    mark_in_formgrader(course, "ada", 2.5)
    capsys.readouterr()
    assert grade(course) == 0
    assert "To run: 0" in capsys.readouterr().out
    assert summary(course)["ada"] == ("9.5", "ok")
    assert "Score: 9.5 / 10" in feedback(course, NAME, "ada")

    # The teacher changes a test to give half its points, and ada alone hands in again.
    master = nbformat.read(file := course / "source" / NAME / f"{NAME}.ipynb", 4)
    cell(master, "by_hand").source += "\n1.0"
    nbformat.write(master, file)
    book = nbformat.read(course.parent / "in" / "ada" / f"{NAME}.ipynb", 4)
    cell(book, "in_words").source = "Second thoughts."
    hand_in(book, course / "submitted" / "ada" / NAME / f"{NAME}.ipynb")
    assert gridq("grade", course, NAME, course / "submitted") == 0
    assert summary(course) == {
        "ada": ("8.5", "changed since marked"),
        "bob": ("7", "graded earlier"),
    }
    assert nbformat.read(course / "submitted" / "ada" / NAME / f"{NAME}.ipynb", 4) == book


@needs_bubblewrap
def test_a_killed_run_resumes(course, capsys):
    book = solved(course, NAME, "bob")
    insert(book, "by_hand", "import time; time.sleep(2)")
    hand_in(book, course.parent / "in" / "bob" / f"{NAME}.ipynb")
    command = [sys.executable, "-m", "gridq_classroom", "grade", course, NAME, course.parent / "in"]
    with subprocess.Popen([*command, "--jobs", "1"], stdout=subprocess.PIPE) as run:
        while run.poll() is None and not (course / "autograded" / "bob").exists():
            time.sleep(0.02)
        run.kill()
        run.communicate(timeout=60)  # the pipe closes only once the workers have gone too
    assert not (course / "grades").exists()
    assert grade(course) == 0
    assert "To run: 1" in capsys.readouterr().out
    assert summary(course) == {"ada": ("7", "unmarked"), "bob": ("7", "ok")}


@needs_bubblewrap
def test_a_failure_of_the_grader_is_no_zero(course, capsys):
    master = nbformat.read(file := course / "source" / NAME / f"{NAME}.ipynb", 4)
    cell(master, "setup").source = "import not_installed"
    nbformat.write(master, file)
    assert grade(course) == 0
    assert "No module named 'not_installed'" in capsys.readouterr().err
    assert summary(course) == {"ada": ("0", "not graded"), "bob": ("0", "not graded")}


def test_without_a_sandbox_nothing_runs_unless_asked(course, capsys, monkeypatch, tmp_path):
    (tmp_path / "in" / "bob" / f"{NAME}.ipynb").unlink()
    book = solved(course, NAME, "ada")
    insert(book, "by_hand", f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    hand_in(book, tmp_path / "in" / "ada" / f"{NAME}.ipynb")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert grade(course) == 1
    assert "bwrap is not installed" in capsys.readouterr().err
    if sys.platform == "linux":
        (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'bwrap: Permission denied' >&2; exit 1")
        (tmp_path / "bwrap").chmod(0o755)
        assert grade(course) == 1
        assert "Permission denied. Grade on Linux" in capsys.readouterr().err
    assert not (tmp_path / "ran").exists() and not (course / "grades").exists()
    assert grade(course, "--unconfined") == 0
    assert (tmp_path / "ran").exists()
    assert summary(course) == {"ada": ("7", "ok"), "bob": ("0", "missing")}


@needs_bubblewrap
def test_private_files_are_covered_even_inside_pythons_own_folders(tmp_path, monkeypatch):
    for name in ("gridq_notebooks/master", "course/secret", "work.zip", "library"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr(sandbox, "NOTEBOOKS", tmp_path / "gridq_notebooks")
    command = sandbox.sandbox([tmp_path / "course", tmp_path / "work.zip"])
    read_all = ["sh", "-c", 'cat "$0"/* "$0"/*/*', str(tmp_path)]
    assert subprocess.run([*command, *read_all], capture_output=True).stdout == b"library"
