import json
import subprocess
import sys

import pytest

from workers.settings import Settings, SettingsError


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WHIPGRAPH_HOME", "home")


def test_paths_are_absolute_and_storage_defaults_to_the_home(tmp_path):
    assert Settings.load().home == tmp_path / "home"
    assert Settings.load().storage == str(tmp_path / "home/storage")
    assert Settings.load(storage="shared").storage == str(tmp_path / "shared")
    assert Settings.load(storage="s3://bucket/team/").storage == "s3://bucket/team"
    assert not Settings.load().cache.is_relative_to(tmp_path)


def test_environment_beats_the_folders_file_which_beats_the_homes(tmp_path, monkeypatch):
    (tmp_path / "home").mkdir()
    (tmp_path / "home/whipgraph.toml").write_text('fetch_delay = 5\nneo4j_user = "home"\nredis_port = 1')
    (tmp_path / "whipgraph.toml").write_text('\ufeffWHIPGRAPH_NEO4J_USER = "folder"\nredis_port = 2')
    monkeypatch.setenv("WHIPGRAPH_REDIS_PORT", "3")
    monkeypatch.setenv("WHIPGRAPH_NEO4J_URI", "")
    settings = Settings.load()
    assert (settings.fetch_delay, settings.neo4j_user, settings.redis_port) == (5, "folder", 3)
    assert settings.neo4j_uri is None


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("NEO4J_URI", "http://localhost:7474"),
        ("NEO4J_URI", "bolt://localhost:port"),
        ("REDIS_URL", "redis//:secret@localhost"),
        ("REDIS_URL", "redis://:secret/word@localhost"),
        ("NEO4J_HEAP", "lots"),
        ("NEO4J_PORT", "70000"),
        ("FETCH_DELAY", "-1"),
        ("HOME", __file__),
    ],
)
def test_a_bad_setting_is_named_and_no_password_is_shown(name, value, monkeypatch):
    monkeypatch.setenv(f"WHIPGRAPH_{name}", value)
    with pytest.raises(SettingsError, match=f"WHIPGRAPH_{name}") as raised:
        Settings.load()
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    ("text", "message"), [("neo4j_url = 'x'", "no setting called 'neo4j_url'"), ("home = ", "whipgraph.toml")]
)
def test_a_bad_file_is_explained(text, message, tmp_path):
    (tmp_path / "whipgraph.toml").write_text(text)
    with pytest.raises(SettingsError, match=message):
        Settings.load()


def test_a_child_process_gets_the_same_settings(tmp_path, monkeypatch):
    settings = Settings.load(neo4j_password="a secret", redis_url="redis://:secret@host:1/0", fetch_delay=0)
    monkeypatch.setenv("WHIPGRAPH_NEO4J_URI", "bolt://set-later")
    code = "from workers.settings import Settings; print(Settings.load().model_dump_json())"
    child = subprocess.check_output([sys.executable, "-c", code], env=settings.environment(), cwd="/")
    assert json.loads(child) == settings.model_dump(mode="json")
    assert "secret" not in repr(settings)
