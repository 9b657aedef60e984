import asyncio
import os
import re
import signal
import subprocess
import sys
import time
from datetime import UTC, datetime
from pathlib import Path

import pytest

from newsbeat.records import Article, Page
from newsbeat.runtime.scripting import SiteScript
from newsbeat.sites import Script, ScriptRunner, Site
from newsbeat.sites.scripts import _host

PAGE = Page("https://example.org/1", "<h1>Fähre</h1><p class=stamp>04|03|2026 09:30".encode(), datetime.now(UTC), 1)
LINKS = [("https://example.org/1", "Ferry returns"), ("https://example.org/2", "Sponsored: boats")]
EXTRACT = "import os, re, sys\ndef extract(page, article):\n    article.summary = 'half done'\n    "
TELL_PROCESS = EXTRACT + "article.title = str(os.getpid())"


def article():
    return Article(url=PAGE.url, title="Ferry - live", fetched=PAGE.fetched, sources={"title": "h1"})


@pytest.fixture
def notes():
    return []


@pytest.fixture
async def scripted(notes):
    runner = ScriptRunner()

    def make(source, name="daily", **settings):
        script = source and Script(Path(f"/sites/{name}.py"), source)
        return SiteScript(runner, Site(name=name, start=(), script=script, **settings), notes)

    yield make
    await runner.close()


async def title(script):
    return (await script.finish(PAGE, article())).title


async def test_a_site_without_a_script_starts_no_process(scripted, monkeypatch, notes):
    monkeypatch.setattr(sys, "executable", "/nowhere")
    script, given = scripted(None), article()
    assert await script.finish(PAGE, given) is given and await script.wanted(LINKS) == [True, True] and not notes
    assert await scripted("a = 1").wanted(LINKS) is None and "no process could be started" in notes[0]


async def test_the_manual_s_script_does_what_it_says(scripted, notes):
    manual = (Path(__file__).parents[2] / "docs" / "sites.md").read_text(encoding="utf-8")
    script, given = scripted(re.search(r"```python\n(.*?)```", manual, re.S)[1]), article()
    done = await script.finish(PAGE, given)
    assert (done.title, done.published, done.fetched) == ("Ferry", "2026-03-04T09:30:00", PAGE.fetched)
    assert done.sources == {"title": "script", "published": "script"} and given == article()
    assert await script.wanted(LINKS) == [True, False] and not notes


async def test_only_false_skips_a_link_and_a_missing_function_changes_nothing(scripted):
    script = scripted("async def should_visit(link):\n    return {'1': None, '2': False}[link.url[-1]]")
    assert await script.wanted(LINKS) == [True, False] and await script.finish(PAGE, article()) == article()
    assert await scripted(TELL_PROCESS).wanted(LINKS) == [True, True]


@pytest.mark.parametrize(
    ("line", "field", "value"),
    [
        ("article.title = page.css('h1')[0].text()", "title", "Fähre"),
        ("article.title = ' '", "title", None),
        ("article.body = 'a\\ud800'", "body", "a?"),
        ("article.authors.append('Ann Lee')", "authors", ["Ann Lee"]),
        ("article.topics = {'b', 'a', ''}", "topics", ["a", "b"]),
        ("article.published = page.fetched.date()", "published", PAGE.fetched.date().isoformat()),
        ("article.modified = '2026-03-04 09:30Z'", "modified", "2026-03-04T09:30:00+00:00"),
    ],
)
async def test_a_value_is_taken_in_the_record_s_form(scripted, line, field, value):
    done = await scripted(EXTRACT + line).finish(PAGE, article())
    assert (getattr(done, field), done.sources[field]) == (value, "script")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("1 / 0", "line 4: ZeroDivisionError: division by zero."),
        ("sys.exit(3)", "line 4: SystemExit: 3"),
        ("input()", "line 4: EOFError"),
        ("os._exit(3)", "its process ended in extract() (exit status 3)"),
        ("import resource; resource.setrlimit(resource.RLIMIT_CORE, (0, 0)); os.abort()", "line 4: its process ended"),
        ("pass\nraise KeyError('top')", "line 5: KeyError: 'top'"),
        ("pass\ndef extract(page): pass", "line 5: TypeError"),
        ("article.author = 'Ann'", "line 4: AttributeError"),
        ("article.authors = 'Ann'", "line 4: article.authors must be a list of texts, not 'Ann'"),
        ("article.title = page.css_first('h1')", "line 4: article.title must be text or None, not a LexborNode"),
        ("article.published = 'today'", "line 4: article.published must be a datetime"),
        ("article.url = 'x'", "line 4: article.url cannot be changed"),
        ("while True: pass", 'line 4: it was still running after its "script_timeout" of 0.5 s'),
        ("re.match('(a+)+b', 'a' * 99)", "line 4: it was still running"),
        ("os.kill(os.getpid(), __import__('signal').SIGSTOP)", "it was still running"),
    ],
)
async def test_a_failure_leaves_the_article_unscripted_and_the_next_script_working(scripted, notes, line, message):
    done = await scripted(EXTRACT + line, script_timeout=0.5).finish(PAGE, article())
    assert (done.title, done.summary, done.sources) == ("Ferry - live", None, {"title": "h1", "script": "failed"})
    assert len(notes) == 1 and f"daily.py: {message}" in notes[0]
    assert await title(scripted(EXTRACT + "article.title = 'mended'")) == "mended"


@pytest.mark.parametrize(("line", "calls"), [("1 / 0", 3), ("while True: pass", 1)])
async def test_a_failing_script_rests_for_the_round_with_one_note(scripted, notes, capfd, line, calls):
    script = scripted(EXTRACT + f"print('called')\n    {line}", script_timeout=0.3)
    done = await asyncio.gather(*(script.finish(PAGE, article()) for _ in range(6)))
    assert all(each.sources["script"] == "failed" for each in done)
    assert capfd.readouterr() == ("", "called\n" * calls)
    assert len(notes) == 1 and "not called again" in notes[0]


async def test_module_state_lasts_until_the_source_changes(scripted):
    source = "calls = []\n" + EXTRACT + "calls.append(1); article.title = str(len(calls))"
    assert [await title(scripted(each)) for each in (source, source, source + "\n")] == ["1", "2", "1"]


async def test_hanging_scripts_keep_no_other_waiting(scripted):
    hanging = [scripted(EXTRACT + "__import__('time').sleep(99)", f"h{n % 5}", script_timeout=99) for n in range(40)]
    calls = [asyncio.create_task(title(each)) for each in hanging]
    titles = await asyncio.gather(*(title(scripted(TELL_PROCESS, f"s{n}")) for n in range(8)))
    assert all(each.isdigit() for each in titles) and not any(call.done() for call in calls)
    for call in calls:
        call.cancel()
    await asyncio.wait(calls)
    assert (await title(scripted(TELL_PROCESS, "h0"))).isdigit()


async def test_many_scripts_share_a_few_processes_even_if_the_loop_stalls(scripted):
    scripts = [scripted(TELL_PROCESS, f"s{n}") for n in range(30)]
    first = await asyncio.gather(*map(title, scripts))
    for delay in (0, 0.001):
        asyncio.get_running_loop().call_later(delay, time.sleep, 0.3)
    assert await asyncio.gather(*map(title, scripts)) == first and len(set(first)) == 4


async def test_a_child_outlives_ctrl_c(scripted):
    script = scripted(TELL_PROCESS)
    process = await title(script)
    os.kill(int(process), signal.SIGINT)
    assert await title(script) == process


def test_a_hanging_child_ends_with_a_parent_that_is_killed():
    program = """import asyncio, pathlib
from newsbeat.sites import Script, ScriptRunner
asyncio.run(ScriptRunner().should_visit(Script(pathlib.Path("a.py"), "print('running')\\nwhile 1: pass"), [], 60))"""
    with subprocess.Popen([sys.executable, "-c", program], stderr=subprocess.PIPE) as parent:
        assert parent.stderr.readline() == b"running\n"
        parent.kill()
        assert parent.communicate(timeout=20) == (None, b"")  # the pipe ends only when the child has let go of it


def test_a_child_whose_parent_went_while_it_started_ends_without_a_word():
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-Pu", _host.__file__]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=writing, stderr=subprocess.PIPE, start_new_session=True
    ) as child:
        os.close(writing)
        assert child.stderr.read() == b""


async def test_a_script_may_change_links_and_pictures(scripted, notes):
    source = EXTRACT + "article.images.append({'url': 'https://example.org/a.jpg', 'credit': ' Osk '})"
    changed = await scripted(source).finish(PAGE, article())
    assert changed.images == [{"url": "https://example.org/a.jpg", "caption": None, "credit": "Osk"}]
    assert changed.sources["images"] == "script"
    sound = "{'url': 'https://a.example'}"
    for wrong, said in {
        sound: " must be a list of dicts with the keys url, text, not a dict",
        "['https://example.org/']": "[0] must be a dict with the keys url, text, not 'https://example.org/'",
        "[object()]": "[0] must be a dict with the keys url, text, not a",
        f"[{sound}, {{'url': '/news/1'}}]": """[1]["url"] must be a whole http(s) address, not '/news/1'""",
        "[{'url': 'javascript:go()'}]": '[0]["url"] must be a whole http(s) address',
        "[{'text': 'Ferry'}]": '[0]["url"] must be a whole http(s) address, not None',
        "[{'href': 'https://a.example'}]": "[0] cannot have the key 'href'. It can have: url, text",
        "[{'url': 'https://a.example', 'text': 1}]": '[0]["text"] must be text or None, not 1',
    }.items():
        assert (await scripted(f"{EXTRACT}article.links = {wrong}").finish(PAGE, article())).links == []
        assert f"article.links{said}" in notes[-1]
