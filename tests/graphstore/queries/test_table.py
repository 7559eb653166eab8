import csv
import datetime as dt
import io

import pytest

from graphstore.queries.table import Table


@pytest.mark.parametrize(
    ("value", "written"),
    [
        *((text, "'" + text) for text in ("=1+1", "+1", "-1", "@SUM(A1)", "  =1", "\tx", "＝1")),
        ("a;=1+1", "a;'=1+1"),
        (["=1", "b"], "'=1; b"),
        ("Moths; and more - much more", "Moths; and more - much more"),
        ('say "no",\nplease', 'say "no",\nplease'),
        ("\x1b[2J", "\ufffd[2J"),
        (-1.5, "-1.5"),
        (float("nan"), ""),
        (None, ""),
        (True, "true"),
        ({"on": dt.date(2024, 1, 10)}, '{"on": "2024-01-10"}'),
    ],
)
def test_csv_holds_no_formula(value, written):
    text = Table(["=name", "n"], [{"=name": value, "n": 1}]).csv()
    assert list(csv.reader(io.StringIO(text))) == [["'=name", "n"], [written, "1"]]
