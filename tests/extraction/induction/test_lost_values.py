import random
from datetime import UTC, timedelta, timezone

import pytest

from newsbeat.extraction import Rules, read_page

from support.layouts import Facts, plain
from support.paper import as_html, paragraphs
from support.proofs import RULES, finding, stored

HOUR = timedelta(hours=1)


def story(**changes):
    """The plain layout, with other facts. Each change is a function of the true ones."""

    def layout(facts):
        changed = Facts(facts.number)
        vars(changed).update({name: change(facts) for name, change in changes.items()})
        return plain(changed)

    return layout


def with_meta(name, content, layout=plain):
    return lambda f: f'<meta property="{name}" content="{content(f)}">{layout(f)}'


def dated(moment):
    return with_meta("article:published_time", lambda f: moment(f).isoformat(), story(at=moment))


def tagged(tags):
    def layout(facts):
        metas = "".join(f'<meta property="article:tag" content="{tag}">' for tag in tags(facts))
        return metas + plain(facts).replace(f'<a class="category" href="/category/{facts.topic}">{facts.topic}</a>', "")

    return layout


def own_tags(facts):
    return [f"{word} {facts.number}" for word in ("Pier", "Quay", "Dock", "Mole", "Slip")]


def reworded(line):
    words = line.split()
    return " ".join([*words[:6], "quite", *words[7:]])


def shuffled(line):
    return " ".join(random.Random(line).sample(line.split(), len(line.split()))) + "."


def other_lines(facts, count=3):
    return paragraphs(500 + facts.number, count)


# The field, the layout before and the layout now.
NO_LOSS = {
    "accents and quotation marks": (
        "title",
        story(title=lambda f: f"‘{f.title}’ at the cafe"),
        story(title=lambda f: f"'{f.title}' at the café"),
    ),
    "a few characters": ("title", plain, story(title=lambda f: f.title.replace("on the", "on a"))),
    "a headline written anew": ("title", plain, story(title=lambda f: " ".join(f.lines[0].split()[1:9]).title())),
    "a middle initial": ("authors", plain, story(authors=lambda f: [it.replace(" ", " J. ") for it in f.authors])),
    "an accent in a name": ("authors", plain, story(authors=lambda f: [it.replace("a", "á", 1) for it in f.authors])),
    "one more author": ("authors", plain, story(authors=lambda f: [*f.authors, "Tam Reedholm"])),
    "a label was read as the author": (
        "authors",
        with_meta("author", lambda f: "Lantern Desk", story(authors=lambda f: ["Lantern Desk"])),
        with_meta("author", lambda f: f.byline),
    ),
    "another zone": ("published", dated(lambda f: f.at), dated(lambda f: f.at.replace(tzinfo=timezone(-5 * HOUR)))),
    "a time to the second": ("published", plain, dated(lambda f: f.at + timedelta(seconds=90 + f.number))),
    "a clock was read as the date": ("published", dated(lambda f: Facts(0).at), plain),
    "an update was read as the date": (
        "published",
        story(at=lambda f: f.at + (30 + f.number) * HOUR),
        with_meta(
            "article:modified_time", lambda f: (f.at + (30 + f.number) * HOUR).isoformat(), dated(lambda f: f.at)
        ),
    ),
    "other tags": ("topics", tagged(own_tags), tagged(lambda f: [f.topic, f"Berth {f.number}"])),
    "keywords of the whole site": ("topics", tagged(lambda f: own_tags(Facts(0))), plain),
    "every paragraph reworded": ("body", plain, story(text=lambda f: as_html(map(reworded, f.lines)))),
    "more paragraphs": ("body", plain, story(text=lambda f: as_html([*map(reworded, f.lines), *other_lines(f)]))),
    "a quoted post": (
        "body",
        plain,
        story(text=lambda f: f.text.replace("</p>", f"</p><div class=embed><p>{other_lines(f)[0]}</p></div>", 1)),
    ),
}
LOSS = {
    "is cut short": ("title", plain, story(title=lambda f: f"{f.title[:26]}…")),
    "is not the headline": (
        "title",
        plain,
        story(title=lambda f: f"Tonight at {f.number} on channel six"),
    ),
    "is the same on every story": ("title", plain, story(title=lambda f: "The Isles Gazette online")),
    "names other people": ("authors", plain, story(authors=lambda f: Facts(f.number + 2).authors)),
    "has lost a name": ("authors", story(authors=lambda f: [*f.authors, f"Tam {f.topic}wood"]), plain),
    "is empty": ("authors", plain, story(authors=lambda f: [])),
    "is another date": ("published", plain, story(at=lambda f: f.at - (30 + f.number) * HOUR)),
    "has lost most topics": ("topics", tagged(own_tags), tagged(lambda f: own_tags(f)[:1])),
    "has lost text": ("body", plain, story(text=lambda f: as_html(f.lines[:3]))),
}


@pytest.mark.parametrize("name", NO_LOSS)
def test_a_reading_that_only_differs_is_no_loss(name):
    field, before, now = NO_LOSS[name]
    assert finding(field, now, before=before).example is None


@pytest.mark.parametrize("what", LOSS)
def test_a_loss_is_named(what):
    field, before, now = LOSS[what]
    assert finding(field, now, before=before).example[2].what == what


def test_times_that_move_by_other_hours_on_each_story_are_not_in_another_zone():
    assert finding("published", story(at=lambda f: f.at + (1 + f.number % 5) * HOUR)).example


@pytest.mark.parametrize("lines", [lambda f: [*f.lines[:2], *other_lines(f)], lambda f: list(map(shuffled, f.lines))])
def test_text_of_the_same_length_does_not_make_up_for_the_story_s_own(lines):
    known, _, loss = finding("body", story(text=lambda f: as_html(lines(f)))).example
    assert loss.what == "has lost text" and loss.lacking in known.body


def test_another_story_s_text_is_no_fuller_body():
    layout = story(text=lambda f: as_html([*map(reworded, f.lines), *Facts((f.number + 1) % 11).lines]))
    assert finding("body", layout).example[2].foreign == Facts(1).lines[0]


FULLER = {
    "authors": (plain, story(authors=lambda f: [*f.authors, "Tam Reedholm"])),
    "topics": (tagged(lambda f: own_tags(f)[:2]), tagged(own_tags)),
    "body": (
        lambda f: f"{plain(f)}<div class=sidebar>{as_html(other_lines(f, 1))}</div>",
        story(text=lambda f: as_html([*f.lines, *other_lines(f, 1)])),
    ),
}


@pytest.mark.parametrize("field", FULLER)
def test_no_rule_takes_away_what_a_reading_has_gained(field):
    before, now = FULLER[field]
    known, today = (getattr(read_page(stored(Facts(1), each), RULES).article, field) for each in (before, now))
    found = finding(field, now, before=before)
    assert len(today) > len(known) and (found.rule, found.example) == (None, None)


def test_a_time_with_a_zone_is_not_given_up_for_the_one_without():
    stated = with_meta("article:published_time", lambda f: (f.at + 4 * HOUR).astimezone(UTC).isoformat())
    found = finding("published", stated, Rules())
    assert (found.rule, found.example) == (None, None)
