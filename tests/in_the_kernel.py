"""A pytest plugin by which a lesson runs once: its tests go on in the kernel that nbval ran it in.

When all of a notebook's cells have passed, a second pytest inside that kernel runs the tests that
follow in the notebook's group, and their reports are given out here. Nothing touches the kernel
before then. If a cell failed or was not selected, the tests run here, on a run of their own.
"""

import contextlib
import json
import os
import tempfile
import warnings
from collections import Counter, defaultdict
from itertools import takewhile
from pathlib import Path
from queue import Empty

import lesson_tools
import pytest
from IPython import get_ipython

from tools.lesson_runs import code_cells, open_labs

PATIENCE = 300  # seconds for all the tests of one lesson
IMPORT_FROM = [str(folder) for folder in Path(__file__).parents[:2]]
INNER_OPTIONS = ["-q", "--capture=sys", "-o", "addopts=", "-o", "markers=xdist_group"]
INNER_OPTIONS += ["-p", "no:cacheprovider", "-p", "no:faulthandler"]

cells_passed = Counter()
reports = {}  # from the kernel, by the test's location


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if item.path.suffix == ".ipynb" and call.when == "call" and report.passed:
        cells_passed[item.path] += 1
        if cells_passed[item.path] == len(code_cells(item.path)) and (tests := tests_after(item)):
            reports.update(ask_kernel(item, tests))
    return report


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_protocol(item):
    if str(item.location) not in reports:
        return None
    hook = item.ihook
    hook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
    for data in reports.pop(str(item.location)):
        data |= {"nodeid": item.nodeid, "location": item.location}
        if isinstance(data["longrepr"], list):  # a skip's reason, which pytest wants as a tuple
            data["longrepr"] = tuple(data["longrepr"])
        report = hook.pytest_report_from_serializable(config=item.config, data=data)
        hook.pytest_runtest_logreport(report=report)
    hook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
    return True


def tests_after(cell):
    group, items = cell.get_closest_marker("xdist_group"), cell.session.items
    later = items[items.index(cell) + 1 :]
    return list(takewhile(lambda item: item.get_closest_marker("xdist_group") == group, later))


def ask_kernel(cell, tests):
    kernel, files = cell.parent.kernel, dict.fromkeys(str(test.path) for test in tests)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        options = [f"--rootdir={cell.config.rootpath}", f"--basetemp={folder}/temp", *files]
        request = str(cell.path), [str(test.location) for test in tests], options, folder
        code = f"__import__('sys').path.extend({IMPORT_FROM!r})\n"  # binds no name of the lesson's
        code += f"__import__({__name__!r}).run_inside{request!r}"
        with contextlib.suppress(Empty):
            kernel.await_reply(kernel.execute_cell_input(code, allow_stdin=False), PATIENCE)
        answer = Path(folder, "reports.json")
        found = json.loads(answer.read_bytes()) if answer.exists() else {}
    if len(found) < len(tests):
        warnings.warn(f"The kernel of {cell.path.name} left tests to be run here.", stacklevel=1)
    return found


def run_inside(lesson, locations, options, folder):
    """The kernel's side: run the tests at these locations, and leave their reports in a file."""
    found = defaultdict(list)

    class Recorder:
        def pytest_collection_modifyitems(self, config, items):
            self.config = config
            items[:] = [item for item in items if str(item.location) in locations]

        def pytest_runtest_logreport(self, report):
            data = self.config.hook.pytest_report_to_serializable(config=self.config, report=report)
            found[str(report.location)].append(data)

    lesson_tools.last_run[Path(lesson)] = open_labs(), get_ipython().user_ns
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    pytest.main([*INNER_OPTIONS, *options], plugins=[Recorder()])
    Path(folder, "reports.json").write_text(json.dumps(found))
