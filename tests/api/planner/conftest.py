from types import SimpleNamespace

import pytest

from tests.api.planner.reference import Reference, read_tables
from tests.api.planner.rows import fill
from tests.support.site import Site


@pytest.fixture(scope="module")
def filled(stack):
    """The generated rows, and by user's name a client of the real API and of the reference."""
    site = Site(stack)
    site.empty()
    clients = {name: getattr(site, name) for name in ("user", "outsider", "admin")}
    fill(site)
    tables = read_tables(site)
    references = {name: Reference(tables, name) for name in clients}
    return SimpleNamespace(tables=tables, clients=clients, references=references)
