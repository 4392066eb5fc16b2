import pytest

import rowmill


@pytest.fixture
def opened(tmp_path):
    """The table of a file with this name and content."""

    def tabulate(name, content, **options):
        (tmp_path / name).write_bytes(content)
        return rowmill.tabulate(tmp_path / name, **options)

    return tabulate
