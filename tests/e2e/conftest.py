import os

import pytest

from acceptance import Site
from cluster import Cluster, why_no_namespaces
from support import QUICK_LAUNCH, Commtest, leave_the_network

for name, value in QUICK_LAUNCH.items():
    os.environ.setdefault(name, value)


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the tests marked slow")


def pytest_sessionstart():
    if not why_no_namespaces():
        leave_the_network()


def pytest_collection_modifyitems(config, items):
    asked = {"slow": config.getoption("--slow"), "portable": "portable" in config.getoption("-m")}
    for marker in (marker for marker, wanted in asked.items() if not wanted):
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker(marker)])
        items[:] = [i for i in items if not i.get_closest_marker(marker)]


@pytest.fixture
def commtest(tmp_path):
    return Commtest(tmp_path)


@pytest.fixture
def site(commtest, tmp_path, request):
    """Its parameter is the number of hosts and the slots of each."""
    hosts, slots = getattr(request, "param", (4, 1))
    with Cluster(tmp_path, hosts + 1, slots) as cluster:
        yield Site(commtest, cluster)
