"""run.py and the `gridq` command."""

import json
import os
import shutil
import subprocess
import sys
import time
import urllib.error
import urllib.request
import zipfile
from pathlib import Path

import pytest

from gridq_classroom.command import main
from gridq_classroom.lessons import lessons

ROOT = Path(__file__).parents[1]
NAMES = [lesson.name for lesson in lessons()]


def test_copying_never_replaces_work_and_leaves_the_masters_out(tmp_path, capsys):
    folder = tmp_path / "mon cours é"
    assert main([str(folder), "--no-open"]) == 0
    assert sorted(os.listdir(folder)) == NAMES
    (folder / NAMES[1]).write_text("my work")
    (folder / NAMES[2]).unlink()
    assert main([str(folder), "--no-open"]) == 0
    assert (folder / NAMES[1]).read_text() == "my work"
    assert (folder / NAMES[2]).read_bytes() == lessons()[2].read_bytes()
    assert f"Kept your {NAMES[1]}" in capsys.readouterr().out
    assert main([str(folder / NAMES[1]), "--no-open"]) == 1


def test_a_wheel_carries_the_course(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", str(tmp_path)]
    subprocess.run(build, cwd=ROOT, check=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site := tmp_path / "site")
    assert any(site.glob("*.data/data/share/jupyter/lab/settings/overrides.d/gridq-*"))
    code = "import gridq_helpers as g, gridq_classroom.command as c; c.main(); print(g.__file__)"
    command = [sys.executable, "-c", code, "copy", "--no-open"]
    assert str(site) in subprocess.run(command, cwd=site, capture_output=True, text=True).stdout
    assert sorted(os.listdir(site / "copy")) == NAMES


def test_export_writes_pages_with_pictures_and_links(tmp_path):
    assert main(["export", str(tmp_path)]) == 0
    page = (tmp_path / "06_grid_agent.html").read_text("utf-8")
    assert len(os.listdir(tmp_path)) == len(NAMES)
    assert 'href="07_did_it_learn.html"' in page
    assert 'alt="A map of 8x8 cells' in page


def test_jupyter_opens_at_lesson_00_on_localhost_behind_a_token(tmp_path):
    private = {f"JUPYTER_{kind}_DIR": str(tmp_path) for kind in ("CONFIG", "RUNTIME", "DATA")}
    flags = ["--no-browser", "--allow-root", "--port=0"]
    command = [sys.executable, "-m", "gridq_classroom", str(tmp_path / "course"), *flags]
    with subprocess.Popen(command, env=os.environ | private) as server:
        try:
            for _ in range(600):
                if any(tmp_path.glob("jpserver-*-open.html")):
                    break
                time.sleep(0.1)
            info = json.loads(next(tmp_path.glob("jpserver-*.json")).read_text())
            assert info["url"].startswith("http://127.0.0.1:")
            assert NAMES[0] in next(tmp_path.glob("jpserver-*-open.html")).read_text()
            get = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
            with pytest.raises(urllib.error.HTTPError, match="403"):
                get(f"{info['url']}api/contents")
            assert (
                NAMES[6].encode() in get(f"{info['url']}api/contents?token={info['token']}").read()
            )
        finally:
            server.terminate()


def test_run_py_installs_once_and_mends_a_broken_install(tmp_path):
    shutil.copy(ROOT / "run.py", tmp_path)
    (tmp_path / "pyproject.toml").touch()
    (tmp_path / "gridq_classroom.py").write_text("print('started')")

    def start():
        command = [sys.executable, "run.py"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    (tmp_path / "requirements.txt").write_text("./no-such-package")
    failed = start()
    assert failed.returncode
    assert "run the command again" in failed.stderr
    (leftover := tmp_path / ".gridq-env" / "half-written").touch()
    (tmp_path / "requirements.txt").write_text("")
    assert start().stdout.endswith("started\n")
    assert not leftover.exists()
    assert start().stdout == "started\n"
