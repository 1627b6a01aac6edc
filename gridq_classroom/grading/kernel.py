"""A kernel for one student, and cells run in it within a limit of time and output."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from queue import Empty
from typing import Any, NamedTuple

from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import KernelManager
from nbformat import NotebookNode
from nbformat.v4 import new_output

from .referee import VERDICT
from .sandbox import ENVIRONMENT

GRACE = 3  # seconds in which a cell must answer the interrupt
MOST_TEXT = 20_000
MOST_OUTPUT = 500_000  # characters kept of one cell's text and pictures

Confine = Callable[[Path], list[str]]  # from a folder for the sockets to a command's start


class Outcome(NamedTuple):
    outputs: list[NotebookNode]
    verdict: dict[str, Any]
    status: str  # what stopped the cell, if anything but its own error did
    fatal: bool  # whether the kernel is past use


class Manager(KernelManager):
    """Starts this very Python, whichever kernels the teacher has installed."""

    kernel_spec: Any = None


@contextmanager
def kernel(confine: Confine | None, files: Path) -> Iterator[Callable[[str, float], Outcome]]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name).resolve()
        manager = Manager(connection_file=str(folder / "kernel.json"))
        command = [sys.executable, "-m", "ipykernel_launcher", "-f", manager.connection_file]
        command += ["--HistoryManager.enabled=False"]
        if confine:
            manager.transport, manager.ip = "ipc", str(folder / "k")
            command = confine(folder) + command
        else:
            shutil.copytree(files, folder, dirs_exist_ok=True)
        manager.kernel_spec = KernelSpec(argv=command, interrupt_mode="message")
        # bubblewrap's first process is visible from inside, and with it its environment.
        environment = {} if confine else os.environ | ENVIRONMENT
        quiet = subprocess.DEVNULL
        manager.start_kernel(cwd=folder, env=environment, stdout=quiet, stderr=quiet)
        client = manager.client()
        try:
            client.start_channels(hb=False)
            client.wait_for_ready(timeout=120)
            yield lambda code, seconds: execute(manager, client, code, seconds)
        finally:
            client.stop_channels()
            manager.shutdown_kernel(now=True)


def execute(manager: Manager, client: Any, code: str, seconds: float) -> Outcome:
    request = client.execute(code, store_history=False, allow_stdin=False, stop_on_error=False)
    deadline, room, status = time.monotonic() + seconds, MOST_OUTPUT, ""
    outputs: list[NotebookNode] = []
    verdict: dict[str, Any] = {}
    while time.monotonic() < deadline + GRACE:
        if time.monotonic() > deadline and not status:
            status = "timeout"
            manager.interrupt_kernel()
        try:
            message = client.get_iopub_msg(timeout=0.2)
        except Empty:
            if not manager.is_alive():
                return Outcome(outputs, {}, status or "kernel died", True)
            continue
        if message["parent_header"].get("msg_id") != request:
            continue
        content = message["content"]
        if content.get("execution_state") == "idle":
            return Outcome(outputs, verdict, status, False)
        if "MemoryError" in content.get("ename", ""):  # what it took may never be given back
            return Outcome(outputs, {}, "out of memory", True)
        verdict = content.get("data", {}).get(VERDICT, verdict)
        if (room > 0 or "ename" in content) and (output := inert(message["msg_type"], content)):
            outputs.append(output)
            room -= len(str(output)) + 1000
    return Outcome(outputs, {}, "timeout", True)


def inert(kind: str, content: dict[str, Any]) -> NotebookNode | None:
    """An output as plain text or a picture. HTML would run in the marker's browser."""
    data = content.get("data", {})
    if kind == "error":
        return error(str(content["ename"]), "\n".join(content["traceback"])[-MOST_TEXT:])
    if kind == "stream":
        return new_output("stream", text=str(content["text"])[:MOST_TEXT])
    if kind not in ("display_data", "execute_result"):
        return None
    if re.fullmatch(r"[A-Za-z0-9+/=\n]{1,2000000}", str(data.get("image/png", ""))):
        return new_output("display_data", {"image/png": data["image/png"]})
    return new_output("display_data", {"text/plain": str(data.get("text/plain", ""))[:MOST_TEXT]})


def error(name: str, text: str) -> NotebookNode:
    return new_output("error", ename=name, evalue="", traceback=[text])
