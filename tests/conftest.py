import in_the_kernel
import matplotlib.pyplot as plt
import pytest


def pytest_configure(config):
    config.pluginmanager.register(in_the_kernel)  # so that it sees notebooks/ too


@pytest.fixture(autouse=True)
def figures_off_screen():
    plt.switch_backend("agg")
    yield
    plt.close("all")
