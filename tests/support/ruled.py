"""A site whose bylines only a rule can find, in several layouts."""

from datetime import timedelta

from newsbeat import extraction
from newsbeat._structs import replace
from newsbeat.store import Fingerprint

from support.clock import START
from support.paper import story, words

OLD, NEW, BOTH, BARE = (
    '<aside><i class="k1">{name}</i></aside>',
    '<aside><u class="z9">{name}</u></aside>',
    '<aside><i class="k1">{name}</i> <u class="z9">Desk {number}</u></aside>',
    "",
)
OLD_RULE = '# Found by Bo.\n[fields]\nauthors = [".k1"]  # since March\n'


def name_of(number):
    return f"desk {words(number, 2)}"


def stock(served, layouts, name="daily", **fields):
    """Stores a story in each layout, oldest first, as a round under the site's present rules would."""
    site = served.live.roster.sites.get(name) or served.live.home.site_without_file(name)
    for number, layout in enumerate(layouts, served.store.articles.count().get(name, 0)):
        url, at = f"https://example.org/{name}/{number}", START - timedelta(days=90) + timedelta(hours=number)
        html = story(after=layout.format(name=name_of(number), number=number), title=f"Report {number} {words(url, 4)}")
        page = replace(extraction.slim_page(b"<p>", url, at, None, site.rules), html=html.encode())
        reading = extraction.read_page(page, site.rules)
        facts = {"id": f"{name}{number}", "site": name, "first_seen": at, "rules": site.rules_version} | fields
        served.store.articles.add(replace(reading.article, **facts), page, Fingerprint((), reading.passages), [])


def authors(served, name="daily"):
    return [each.authors for each in served.store.articles.each(name)]


def file_of(served, name="daily"):
    return served.home / "sites" / f"{name}.toml"


def apply(served, css="", field="authors", **body):
    """The task, once it has ended."""
    return served.finished(served.call("POST", f"/api/sites/daily/rules/{field}", {"rule": {"css": css}} | body))
