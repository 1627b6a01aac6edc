"""A course folder of format 1, as gridq 0.1.0 left it but for its caches and web pages.

class/ was graded twice, and then late/. ada has a mark and a comment, bob a mark on a test, and
cy a mark on an answer that late/ changed. dee handed nothing in.
"""

import os
import zipfile
from pathlib import Path

import pytest
from class_of_students import contents, feedback, gridq, release, summary

NAME = "template"


@pytest.fixture
def course(tmp_path):
    with zipfile.ZipFile(Path(__file__).parents[1] / "data" / "course-format-1.zip") as archive:
        for member in archive.infolist():
            day = ["class", "late", "course"].index(member.filename.split("/")[0])
            os.utime(archive.extract(member, tmp_path), (1e9 + day * 86400,) * 2)
    return tmp_path / "course"


def grade(course, *folder):
    assert gridq("grade", course, NAME, *[course.parent / f for f in folder], "--unconfined") == 0
    return summary(course)


def test_variants_marks_and_comments_are_whole(course):
    handouts, table = contents(course / "handouts"), (course / "grades/template.csv").read_bytes()
    (course / "handouts" / NAME / "dee" / f"{NAME}.ipynb").unlink()
    assert release(course, NAME, ["ada", "bob", "cy", "dee"]) == 0
    assert contents(course / "handouts") == handouts

    assert grade(course) == {
        "ada": ("9.5", "graded earlier"),
        "bob": ("6", "graded earlier"),
        "cy": ("8", "graded earlier; changed since marked"),
        "dee": ("0", "missing"),
    }
    assert "Say what happens <em>next</em> time." in feedback(course, NAME, "ada")
    assert "earlier version" not in feedback(course, NAME, "ada")
    assert (course / "grades/template.kept-1.csv").read_bytes() == table
    assert not list(course.rglob("gridq.json"))

    # The older file does not displace the work that was graded last.
    assert grade(course, "class")["cy"] == ("8", "graded earlier; duplicate; changed since marked")
    assert "Second thoughts" in feedback(course, NAME, "cy")
    assert grade(course, "late") == {
        "ada": ("9.5", "ok"),
        "bob": ("6", "ok"),
        "cy": ("8", "changed since marked"),
        "dee": ("0", "missing"),
    }
    assert "earlier version" not in feedback(course, NAME, "ada")
