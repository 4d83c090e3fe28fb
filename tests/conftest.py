import os

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["LC_ALL"] = "C.UTF-8"
# Two processes of tests fill two cores already, and idle BLAS threads would spin on them.
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
if os.name == "nt":
    # Off screen, Qt does not ask Windows for its fonts.
    os.environ.setdefault("QT_QPA_FONTDIR", os.environ["WINDIR"] + r"\Fonts")

import pytest
from hypothesis import HealthCheck, settings

from pcaviewer.base.language import set_language

settings.register_profile(
    "quick", max_examples=60, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def english():
    yield
    set_language("en")


@pytest.fixture(autouse=True, scope="session")
def widgets_application_first(qapp):
    """Exports would otherwise start an application that cannot show widgets."""


@pytest.fixture
def application(qapp, tmp_path, monkeypatch):
    from driver import running_application

    yield from running_application(qapp, tmp_path, monkeypatch)


@pytest.fixture
def user(application, qtbot, monkeypatch):
    from driver import User

    return User(application, qtbot, monkeypatch)
