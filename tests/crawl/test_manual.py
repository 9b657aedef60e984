import re
from dataclasses import fields
from pathlib import Path

import pytest

from newsbeat.crawl import Extender, Options

from support.web import linking, moved

MANUAL = (Path(__file__).parents[2] / "docs" / "crawler.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```python\n(.*?)```", MANUAL, re.S)
PRINTED = ["/news/2 Front\n", "found as to /news/1 ['Heading']", "stopped", "4 different pages", "3", "200 Front"]


@pytest.mark.parametrize(("example", "printed"), list(zip(EXAMPLES, PRINTED, strict=True)), ids=PRINTED)
def test_each_example_runs(host, clock, example, printed, tmp_path, monkeypatch, capsys):
    host.otherwise = "<title>Front</title><h1>Heading</h1>" + linking("/tag/a", "/news/1", "/news/2")
    form = "<form method=post><input name=name><input name=password></form>"
    host.pages["/login"] = lambda asked: moved("/") if asked.method == "POST" else form
    for module in ("engine._crawler", "fetch._fetcher"):
        monkeypatch.setattr(f"newsbeat.crawl.{module}.Clock", lambda: clock)
    monkeypatch.setenv("PASSWORD", "secret")
    monkeypatch.chdir(tmp_path)
    program = example.replace("https://example.org", host.url)
    assert "://" not in program.replace(host.url, "")
    exec(program, {"__name__": "__main__"})
    assert printed in capsys.readouterr().out


def test_every_option_and_hook_is_described():
    assert [each.name for each in fields(Options) if f"`{each.name}`" not in MANUAL] == []
    assert [name for name in vars(Extender) if not name.startswith("_") and f"`{name}(" not in MANUAL] == []
