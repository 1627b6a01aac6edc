import pytest
from playwright.sync_api import expect

from tools.browser import CHROMIUM

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session", autouse=True)
def chromium():
    if not CHROMIUM:
        pytest.skip("browser tests need Chromium: put `chromium` on PATH")
