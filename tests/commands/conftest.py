import pytest

from tests.services import Postgres, Redis, program


def _installed(name):
    if not program(name):
        pytest.skip(f"{name} is not installed")


@pytest.fixture(scope="module")
def postgres():
    _installed("initdb")
    with Postgres() as service:
        yield service


@pytest.fixture
def redis():
    _installed("redis-server")
    with Redis() as service:
        yield service
