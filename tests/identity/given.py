import duckdb

from queuescope.models.runner import run_model


def rows(model, columns, **tables):
    """Columns of one model over given tables, each a list of its column names and then its rows, all as SQL."""
    con = duckdb.connect()
    con.execute("create macro moment(seconds) as make_timestamp(seconds::bigint * 1_000_000)")
    for name, (header, *values) in tables.items():
        con.execute(f"create table {name} as from (values {', '.join(values)}) as given ({header})")
    run_model(con, model)
    return con.execute(f"select {columns} from {model} order by all").fetchall()
