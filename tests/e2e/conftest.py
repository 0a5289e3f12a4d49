import os

import pytest

from support import Commtest

# Saves a one-second sleep in every Open MPI 5 launch.
os.environ.setdefault("OMPI_MCA_btl", "^ofi")


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the tests marked slow")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--slow"):
        config.hook.pytest_deselected(items=[i for i in items if "slow" in i.keywords])
        items[:] = [i for i in items if "slow" not in i.keywords]


@pytest.fixture
def commtest(tmp_path):
    return Commtest(tmp_path)
