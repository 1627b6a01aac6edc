"""Whose work is whose, however it is packed, and what is rescued from a damaged notebook."""

import io
import json
import os
import random
import zipfile

import nbformat
import pytest
from class_of_students import cell

from gridq_classroom.grading import submissions
from gridq_classroom.grading.course import MASTERS, personal
from gridq_classroom.grading.repair import repair
from gridq_classroom.grading.results import as_field

MASTER = nbformat.read(MASTERS / "template.ipynb", 4)
for part in MASTER.cells:
    part.update({"outputs": []} if "outputs" in part else {})


def book(student, name="hw"):
    return nbformat.writes(personal(MASTER, name, student, 1)).encode()


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def collect(source):
    found = submissions.collect(source, "hw", "hw", MASTER, ["ada", "bob", "007"])
    return {one.student or one.file: (one.file, *one.statuses) for one in found}


LAYOUTS = {
    "deep folders in another case": (
        {"class/ADA/week 1/hw.ipynb": book("ada"), "007/hw.ipynb": book("007")},
        {"ada": ("class/ADA/week 1/hw.ipynb",), "007": ("007/hw.ipynb",)},
    ),
    "Canvas": ({"lovelace_7_8_hw-2.ipynb": book("ada")}, {"ada": ("lovelace_7_8_hw-2.ipynb",)}),
    "Moodle, with a student's own zip": (
        {"Ada L_1_assignsubmission_file/w.zip": zipped({"hw.ipynb": book("ada")})},
        {"ada": ("Ada L_1_assignsubmission_file/w/hw.ipynb",)},
    ),
    "litter and other work": (
        {
            "ada/hw.ipynb": book("ada"),
            "ada/.ipynb_checkpoints/hw-checkpoint.ipynb": book("ada"),
            "__MACOSX/ada/._hw.ipynb": b"\0",
            "ada/other.ipynb": book("ada", "other"),
            "ada/notes.txt": b"hello",
            "index.html": b"",
        },
        {"ada": ("ada/hw.ipynb",)},
    ),
    "the folder decides": ({"bob/hw.ipynb": book("ada")}, {"bob": ("bob/hw.ipynb", "id mismatch")}),
    "a stray copy never displaces the folder's": (
        {"ada/hw.ipynb": book("ada"), "zed/hw.ipynb": book("ada")},
        {"ada": ("ada/hw.ipynb", "duplicate")},
    ),
    "a typed id does not make it a classmate's": (
        {"hw.ipynb": book("ada").replace(b'= \\"ada', b'= \\"bob')},
        {"ada": ("hw.ipynb", "id mismatch")},
    ),
    "another extension": ({"hw.ipynb.txt": book("ada")}, {"ada": ("hw.ipynb.txt", "renamed")}),
    "a byte order mark": ({"hw.ipynb": b"\xef\xbb\xbf" + book("ada")}, {"ada": ("hw.ipynb",)}),
    "not a notebook": (
        {"ada/hw.pdf": b"%PDF", "bob.zip": b"PK", "007/hw.ipynb": book("007", "other")},
        {
            "ada": ("ada/hw.pdf", "no notebook"),
            "bob": ("bob.zip", "corrupt"),
            "007": ("007/hw.ipynb", "wrong notebook"),
        },
    ),
    "nobody's": (
        {"a.ipynb": b"", "b.ipynb": b"[" * 100_000, "hw.ipynb": book("../../x")},
        {
            "a.ipynb": ("a.ipynb", "corrupt", "unknown student"),
            "b.ipynb": ("b.ipynb", "corrupt", "unknown student"),
            "hw.ipynb": ("hw.ipynb", "unknown student"),
        },
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_folder_and_its_zip_read_alike(layout, tmp_path):
    files, expected = LAYOUTS[layout]
    (tmp_path / "all.zip").write_bytes(zipped(files))
    for name, content in files.items():
        (tmp_path / "all" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "all" / name).write_bytes(content)
    assert collect(tmp_path / "all") == collect(tmp_path / "all.zip") == expected
    assert all((tmp_path / "all" / name).read_bytes() == files[name] for name in files)


def test_the_newest_duplicate_is_graded(tmp_path):
    for name, changed in (("hw a.ipynb", 2e9), ("hw b.ipynb", 1e9)):
        (tmp_path / name).write_bytes(book("ada"))
        os.utime(tmp_path / name, (changed, changed))
    assert collect(tmp_path) == {"ada": ("hw a.ipynb", "duplicate")}


def test_a_zip_writes_nothing_and_is_read_only_up_to_its_limits(tmp_path, monkeypatch):
    huge = bytes(submissions.LARGEST_FILE + 1)
    files = {"../ada/hw.ipynb": book("ada"), "bob/hw.ipynb": huge, "007.zip": zipped({"x": huge})}
    (archive := tmp_path / "all.zip").write_bytes(zipped(files))
    assert collect(archive) == {
        "ada": ("../ada/hw.ipynb",),
        "bob": ("bob/hw.ipynb", "too large"),
        "007": ("007.zip", "too large"),
    }
    assert list(tmp_path.iterdir()) == [archive] and not (tmp_path.parent / "ada").exists()
    monkeypatch.setattr(submissions, "LARGEST_CLASS", 1000)
    with pytest.raises(ValueError, match="Grade it in parts"):
        collect(archive)


@pytest.mark.skipif(os.name == "nt", reason="Windows restricts symbolic links")
def test_a_link_to_the_master_is_not_followed(tmp_path):
    (tmp_path / "ada").mkdir()
    (tmp_path / "ada" / "hw.ipynb").symlink_to(MASTERS / "template.ipynb")
    assert collect(tmp_path) == {"ada": ("ada/hw.ipynb", "no notebook")}


def test_the_wrong_place_is_refused(tmp_path):
    with pytest.raises(ValueError, match="no notebooks"):
        collect(tmp_path)
    with pytest.raises(ValueError, match="not a folder or a whole zip"):
        collect(tmp_path / "absent.zip")


@pytest.mark.parametrize("seed", range(40))
def test_no_damage_reaches_the_tests_or_stops_the_reading(seed, tmp_path):
    rng, damaged = random.Random(seed), json.loads(book("ada"))
    junk = [
        None,
        3,
        [],
        {},
        "\ud800<b>",
        [1],
        {"nbgrader": 1},
        {"nbgrader": {"grade_id": "update"}},
    ]
    for _ in range(2):
        rng.choice(damaged["cells"])[rng.choice(["source", "id", "metadata"])] = rng.choice(junk)
    damaged["cells"] = rng.choices(damaged["cells"], k=12)
    (tmp_path / "ada").mkdir()
    (tmp_path / "ada" / "hw.ipynb").write_text(json.dumps(damaged))
    [found] = submissions.collect(tmp_path, "hw", "hw", MASTER, ["ada"])
    assert found.cells or "corrupt" in found.statuses
    repair(repaired := personal(MASTER, "hw", "ada", 1), found.cells)
    nbformat.validate(repaired)
    for name in ("setup", "by_hand", "update"):
        assert cell(repaired, name).source == cell(MASTER, name).source


def test_answers_are_found_after_an_editor_drops_the_metadata():
    theirs = json.loads(book("ada"))
    for part in theirs["cells"]:
        if part.pop("metadata").get("nbgrader", {}).get("grade_id") == "by_hand_answer":
            part["source"] = "new_q = 3"
    cells, _, _ = submissions.parse(json.dumps(theirs).encode())
    assert repair(repaired := personal(MASTER, "hw", "ada", 1), cells) == set()
    assert cell(repaired, "by_hand_answer").source == "new_q = 3"


@pytest.mark.parametrize("text", ["=A1", "+1", "-1+2", "@SUM(A1)", "\t=A1"])
def test_a_formula_stays_text(text):
    assert as_field(text) == "'" + text
