from contextlib import contextmanager

import pytest

from gridq_classroom.learner.working_copy import copy_lessons
from tools.browser import KERNEL_IS_IDLE, Jupyter, command, jupyter_lab

WINDOW = {"width": 1280, "height": 900}
PUT_AWAY = """async () => {
    if (document.querySelector('.jp-Deck')) await jupyterapp.commands.execute('deck:stop');
    await jupyterapp.serviceManager.sessions.shutdownAll();
    for (const tab of [...jupyterapp.shell.widgets('main')]) tab.dispose();
    jupyterapp.shell.expandLeft();
}"""


class OnePage(Jupyter):
    """Opens each notebook in the page that the last one left, since a page is slow to load."""

    page = None

    @contextmanager
    def notebook(self, name, run=True):
        page, self.page = self.page or self.new_page(), None  # one whose test fails is not kept
        try:
            page.set_viewport_size(WINDOW)
            command(page, "docmanager:open", path=name)
            page.wait_for_function(KERNEL_IS_IDLE)
            if run:
                command(page, "notebook:run-all-cells")
            yield page
            self.page = page
        finally:
            page.evaluate(PUT_AWAY)
            if not self.page:
                page.close()

    def new_page(self):
        page = self.context.new_page()
        page.goto(f"{self.url}lab?reset&token={self.token}")
        page.locator(".jp-Launcher").wait_for()
        page.evaluate("jupyterapp.restored")
        return page


@pytest.fixture(scope="package")
def jupyter(chromium, tmp_path_factory):
    """A learner's copy under JupyterLab's own settings. A test that changes one puts it back."""
    copy_lessons((home := tmp_path_factory.mktemp("home")) / "course", "")
    (home / "jupyter_config.py").write_text("c.JupyterNotebookApp.expose_app_in_browser = True")
    with jupyter_lab(home=home) as running:
        yield OnePage(**vars(running))
