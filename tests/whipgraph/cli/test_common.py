import datetime as dt
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import typer

from graphstore.connection import GraphError
from whipgraph.cli.common import parse_date
from whipgraph.cli.errors import reporting_errors
from whipgraph.cli.output import print_json, print_table, progress, say
from workers.errors import RequestError

HOSTILE = "[bold]x[/nothing] :smile: \x1b[2J\x9b\u202e"
SHOWN = r"[bold]x[/nothing] :smile: \x1b[2J\x9b\u202e"


def test_markup_and_terminal_escapes_are_shown_as_text(capsys):
    say(HOSTILE)
    print_table([{HOSTILE: HOSTILE}], title=HOSTILE)
    with progress("Working") as update:
        update(HOSTILE, 1, 2)
        update(HOSTILE, 2, 2)
    output = capsys.readouterr()
    assert output.out.count(SHOWN) == 4
    assert output.err == SHOWN + "\n"


def test_a_piped_table_keeps_each_row_whole(capsys):
    print_table([{"title": "long " * 100 + "end", "p": 0.12345, "missing": None}])
    assert capsys.readouterr().out.splitlines()[-1].split() == [*["long"] * 100, "end", "0.123"]


def test_json_is_strict(capsys):
    print_json({"day": dt.date(2024, 1, 2), "at": Path("a"), "p": np.array([0.5, np.nan]), "n": np.int8(3)})
    assert json.loads(capsys.readouterr().out) == {"day": "2024-01-02", "at": "a", "p": [0.5, None], "n": 3}


@pytest.mark.parametrize("text", ["03/04/2024", "2024-02-30", "2024", ""])
def test_a_date_must_be_plain(text):
    with pytest.raises(typer.BadParameter, match="YYYY-MM-DD"):
        parse_date(text)


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [
        (GraphError(HOSTILE), 1, f"Error: {SHOWN}\n"),
        (RequestError("name one model"), 2, "Error: name one model\n"),
        (PermissionError(13, "Permission denied", "votes.csv"), 1, "Error: votes.csv: Permission denied\n"),
        (KeyError("x"), 1, "WHIPGRAPH_DEBUG=1"),
    ],
)
def test_an_error_becomes_a_message_and_a_status(error, status, message, capsys, monkeypatch):
    monkeypatch.delenv("WHIPGRAPH_DEBUG")
    with pytest.raises(SystemExit) as raised, reporting_errors():
        raise error
    assert raised.value.code == status
    assert message in capsys.readouterr().err


def test_a_wrong_call_and_a_bad_setting(cli):
    assert "Did you mean 'status'" in cli("statsu", status=2).stderr
    assert "WHIPGRAPH_NEO4J_URI" in cli("status", env={"WHIPGRAPH_NEO4J_URI": "localhost"}, status=1).stderr


def test_every_command_loads_and_none_imports_torch():
    code = """if True:
        import sys
        from whipgraph.cli import COMMANDS, build_app
        assert not {"neo4j", "pandas", "celery"} & set(sys.modules)
        for name in COMMANDS:
            build_app(name)([name, "--help"], standalone_mode=False)
        assert "torch" not in sys.modules
    """
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
