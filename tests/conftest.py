import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import shapeseek as ss
from shapeseek.cli._examples import write_examples

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(params=ss.kernels.simd_levels())
def simd_level(request):
    """Runs a test once on each instruction set that this processor has."""
    with ss.kernels.use_simd_level(request.param):
        yield request.param


@pytest.fixture(params=[name for name in ss.methods.NAMES if name != "auto"])
def method(request):
    """Runs a test once for each named method."""
    return request.param


@pytest.fixture(scope="session")
def data():
    """The folder of real data sets."""
    if "SHAPESEEK_DATA" not in os.environ:
        pytest.skip("SHAPESEEK_DATA is not set")
    return Path(os.environ["SHAPESEEK_DATA"])


@pytest.fixture(scope="session")
def written_examples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    write_examples(folder)
    return folder


@pytest.fixture
def examples(written_examples, tmp_path, monkeypatch):
    """Runs a test in its own copy of the files that `shapeseek demo --examples` writes."""
    monkeypatch.chdir(shutil.copytree(written_examples, tmp_path / "examples"))
