import pytest


@pytest.fixture
def raw(tmp_path):
    folder = tmp_path / "archive"
    folder.mkdir()
    return folder


@pytest.fixture
def runs(build, raw):
    """runs(columns, *other paths) builds what is in `raw` as far as run_totals, and gives those columns, sorted."""

    def runs(columns, *paths, **settings):
        with build(raw, *paths, **settings or {"only": ("run_totals",)}) as con:
            return con.execute(f"select {columns} from run_totals order by all").fetchall()

    return runs
