import pytest

from newsbeat.errors import SettingsError
from newsbeat.sites import Home, store_as_shown


def test_the_password_may_come_from_the_environment(home, monkeypatch):
    home.settings_file.write_text('store = "mongodb+srv://reader:${DB_PASSWORD}@db.example/news"')
    with pytest.raises(SettingsError, match=r"line 1: .* DB_PASSWORD"):
        _ = home.store_address
    monkeypatch.setenv("DB_PASSWORD", "sesame")
    assert Home(home.path).store_address == "mongodb+srv://reader:sesame@db.example/news"


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("mongodb://db:1/news", "mongodb://db:1/news"),
        ("mongodb://me:sesame@db:1/news", "mongodb://me:${MONGODB_PASSWORD}@db:1/news"),
        ("mongodb://me:${MINE}@db/news", "mongodb://me:${MINE}@db/news"),
        ("mongodb://db/n?keyPassword=sesame&tls=true", "mongodb://db/n?keyPassword=${MONGODB_SECRET}&tls=true"),
    ],
)
def test_an_address_is_shown_with_a_variable_for_each_secret(written, shown):
    assert store_as_shown(written) == shown
