import pytest

from tests.access.issuers import Provider
from tests.faces.web.browsing import browser, visit

__all__ = ["browser", "visit"]


@pytest.fixture(scope="session")
def provider(tmp_path_factory):
    with Provider(tmp_path_factory.mktemp("issuer"), "first") as running:
        yield running
