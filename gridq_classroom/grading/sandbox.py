"""The bubblewrap command that shows students' code nothing but Python and its packages."""

import os
import shutil
import site
import subprocess
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from ..lessons import NOTEBOOKS, ROOT

HOME = "/gridq/home"
SCRATCH_BYTES = 128 * 2**20
SYSTEM = "/usr /bin /lib /lib64 /etc/ld.so.cache /etc/alternatives".split()  # noqa: SIM905
# One thread and few arenas: students run side by side, and reserved memory counts as used.
ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2", "TQDM_DISABLE": "1"}
WARM_UP = """import sys, ipykernel, gridq_helpers as gq, matplotlib.font_manager
master = sys.stdin.read().replace("gq.train", "gq.q_learning")
for algorithm in gq.learning.ALGORITHMS:
    if f"gq.{algorithm.__name__}" in master:
        gq.train(gq.maze("S.G"), algorithm, episodes=1)"""
WAY_OUT = (
    "Grade on Linux (or WSL 2) with bubblewrap 0.7 or later, or pass --unconfined to let "
    "students' code read, change and send anything that you can."
)


def sandbox(private: Sequence[Path]) -> list[str]:
    """The start of the command. `private` paths are covered even if they lie inside Python's."""
    packages = [
        *site.getsitepackages(),
        *[site.getusersitepackages()] * bool(site.ENABLE_USER_SITE),
    ]
    shown = [*SYSTEM, sys.prefix, sys.base_prefix, *packages]
    shown += [str(ROOT / "gridq_helpers"), str(ROOT / "gridq_classroom")]
    command = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--cap-drop", "ALL"]
    command += ["--die-with-parent", "--new-session", "--proc", "/proc", "--dev", "/dev"]
    for folder in ("/tmp", "/dev/shm", HOME):
        command += ["--size", str(SCRATCH_BYTES), "--tmpfs", folder]
    for path in shown:
        command += ["--ro-bind-try", path, path]
    covered = set()
    for secret in (path.resolve() for path in (NOTEBOOKS, *private) if path.exists()):
        for path in shown:
            if secret.is_relative_to(real := Path(path).resolve()):
                covered.add((str(path / secret.relative_to(real)), secret.is_dir()))
    for path, is_folder in sorted(covered, reverse=True):  # inner ones first, while they show
        cover = ["--tmpfs", path, "--remount-ro"] if is_folder else ["--ro-bind", os.devnull]
        command += [*cover, path]
    own = {"HOME": HOME, "PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin", "LANG": "C.UTF-8"}
    own |= {"PYTHONPATH": ":".join([*packages, str(ROOT)]), "NUMBA_CACHE_DIR": f"{HOME}/.numba"}
    command += ["--clearenv", "--chdir", HOME]
    for name, value in (ENVIRONMENT | own).items():
        command += ["--setenv", name, value]
    return command


def confinement(
    private: Sequence[Path], caches: Path, files: Path, master: str
) -> Callable[[Path], list[str]]:
    """Prove that the sandbox works, and fill the caches of which each student gets a copy."""
    if not shutil.which("bwrap"):
        raise ValueError(f"Students' code cannot be confined: bwrap is not installed. {WAY_OUT}")
    command = sandbox(private)
    caches.mkdir(parents=True, exist_ok=True)
    trial = [*command, "--bind", str(caches), HOME, sys.executable, "-c", WARM_UP]
    result = subprocess.run(trial, input=master.encode(), capture_output=True)
    if result.returncode:
        cause = result.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise ValueError(f"Students' code cannot be confined: {cause}. {WAY_OUT}")
    return partial(for_kernel, command, caches, files)


def for_kernel(command: list[str], caches: Path, files: Path, sockets: Path) -> list[str]:
    """The rest of the command: a home with copies of the caches and the assignment's files."""
    given = ["--ro-bind", str(caches), "/given/caches", "--ro-bind", str(files), "/given/files"]
    sealed = ["--bind", str(sockets), str(sockets), "--remount-ro", "/dev", "--remount-ro", "/"]
    move_in = 'cp -R /given/caches/. /given/files/. . && exec "$@"'
    return [*command, *given, *sealed, "sh", "-c", move_in, "sh"]
