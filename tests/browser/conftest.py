"""The page's own fixtures open browsers and publish sites."""

from tests.page.conftest import (  # noqa: F401
    bare_folder,
    browser,
    ctss_folder,
    firefox,
    garden,
    host,
    publish,
    pyodide,
    session,
    visit,
)
