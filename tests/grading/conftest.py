import shutil

import pytest
from class_of_students import gridq, release, try_if_edited


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    gridq("new-course", course := tmp_path_factory.mktemp("released") / "course")
    (course / "secret.txt").write_text("the same in every run")
    assert release(course, "template", ["ada", "bob"]) == 0
    return course


@pytest.fixture
def course(released, tmp_path):
    """A course of one's own, in which the template has gone out to ada and bob."""
    return shutil.copytree(released, tmp_path / "course")


@pytest.fixture
def tried_at_release(monkeypatch):
    """Spares each `grade` a kernel: a master that is as it shipped has passed in `release`."""
    monkeypatch.setattr("gridq_classroom.grading.grade.try_solution", try_if_edited)
