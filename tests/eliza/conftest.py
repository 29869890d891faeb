import pytest

import ctss


@pytest.fixture(
    params=["stand-alone", *(pytest.param(year, marks=pytest.mark.ctss) for year in (1965, 1966))]
)
def where(request):
    """A system, and the version to ask it for."""
    if request.param == "stand-alone":
        return ctss.System(), 1966
    return request.getfixturevalue("system"), request.param
