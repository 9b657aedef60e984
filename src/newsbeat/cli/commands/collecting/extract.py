"""`extract`: prints the fields of one story, fetched or saved, and stores nothing."""

import os
import sys
from argparse import Namespace
from datetime import datetime
from pathlib import Path

from newsbeat._clock import Clock
from newsbeat._structs import replace
from newsbeat.cli.opening import home_for_reading, learnt_rules, store_of
from newsbeat.cli.terminal import as_text, complain, say, say_json, say_links_and_images, say_table, wrapped
from newsbeat.errors import AddressError, SelectorError, SettingsError, UsageError
from newsbeat.extraction import RULE_FIELDS, Doubt, Rules, check_selector, is_pdf, lone_page, pdf_page, read_page
from newsbeat.importing.saved_page import read_saved_page
from newsbeat.markup import USUAL_MAX_SIZE
from newsbeat.records import EXTRACTED, Article, Page, is_from_pdf
from newsbeat.sites import Home, Site, unknown_site
from newsbeat.sites.lists import start_address
from newsbeat.urls.addresses import has_scheme, host_of, redact, typed, typed_with_userinfo

_SAVED_PAGE = (".html", ".htm", ".xhtml", ".mhtml", ".mht", ".webarchive", ".gz", ".pdf")


def run(arguments: Namespace) -> int:
    given, home = arguments.page, home_for_reading(arguments)
    tried, saved = _tried_rules(arguments.rule), _saved_page(given)
    url = (typed(arguments.url) if arguments.url else saved[1]) if saved else _address(given)
    site = _site(arguments.site, url, home, fetching=not saved)
    rules = Rules()
    if site is not None:
        with store_of(home) as store:
            rules = learnt_rules(site, store)
    rules = replace(rules, fields={**rules.fields, **tried})
    if saved is None:
        page = _fetched(typed_with_userinfo(given), site, rules)
    elif is_pdf(saved[0]):
        page = pdf_page(saved[0], url, Clock().now(), None)
    elif (page := lone_page(saved[0], url, saved[2], rules, site.max_size if site else USUAL_MAX_SIZE)).lacks_part:
        complain("This is one page of several. Give the story's address in place of the file to have them joined.")
    vouched = site is not None and site.links.is_article(page.url)
    reading = read_page(page, rules, vouched=vouched, markdown=arguments.markdown)
    if site is not None and site.script is not None:
        reading = replace(reading, article=_scripted(page, reading.article, site))
    reading = replace(reading, article=reading.article.without_keys(site.keys if site else frozenset()))
    if arguments.json:
        say_json(reading.article.to_dict(), indent=2)
    else:
        _say_with_sources(reading.article)
    if tried and is_from_pdf(reading.article):
        complain("Rules are for web pages, and were not applied to this PDF.")
    for field in rules.missed(reading.article):
        complain(f'The "{field}" rule gave nothing on this page.')
    if why := reading.refusal:
        complain(f"collect would not take this page for a story: {why.replace('_', ' ')}.")
    elif reading.doubt in (Doubt.UNLIKE, Doubt.NO_POST, Doubt.ARCHIVE):
        complain("collect would take this page for a story only if a feed lists it, or its site's stories are like it.")
    return 0


def _tried_rules(texts: list[str]) -> dict[str, tuple[str, ...]]:
    rules: dict[str, tuple[str, ...]] = {}
    for text in texts:
        field, _, selector = (part.strip() for part in text.partition("="))
        if field not in RULE_FIELDS:
            raise UsageError(f"--rule must look like authors=.byline, with one of: {', '.join(RULE_FIELDS)}.")
        try:
            check_selector(selector)
        except SelectorError as error:
            raise UsageError(f"--rule {field}: {error}") from None
        rules[field] = (*rules.get(field, ()), selector)
    return rules


def _saved_page(given: str) -> tuple[bytes, str, datetime] | None:
    """Its UTF-8 or a PDF's bytes, its address if it tells, and when it was saved, which "2 hours ago" needs."""
    now = Clock().now()
    if given == "-":
        data, saved = sys.stdin.buffer.read(), now
    elif "://" not in given and (path := Path(given).expanduser()).exists():
        try:
            data = path.read_bytes()
            saved = datetime.fromtimestamp(path.stat().st_mtime, now.tzinfo) if path.is_file() else now
        except OSError as error:
            raise UsageError(f"{given} cannot be read: {error.strerror}.") from None
    else:
        return None
    if is_pdf(data):
        return data, "", saved
    page = read_saved_page(data, "The input" if given == "-" else given)
    return page.utf8, page.url, page.saved or saved


def _address(given: str) -> str:
    looks_like_a_file = given.startswith((".", "/", "~")) or given.partition("/")[0].lower().endswith(_SAVED_PAGE)
    try:
        if has_scheme(given) or not looks_like_a_file:
            return start_address(given)
    except AddressError:
        pass
    raise UsageError(f'"{redact(given)}" is neither a file nor a web address.')


def _site(name: str | None, url: str, home: Home, *, fetching: bool) -> Site | None:
    if name is None and not url:
        return None
    roster = home.load_sites(secrets=os.environ if fetching else None)
    if name is None:
        host = host_of(url).removeprefix("www.")
        on_host = (
            each for each in roster.sites.values() if host in (host_of(it).removeprefix("www.") for it in each.start)
        )
        if site := next(on_host, None):
            complain(f"Using the rules of {site.name}.")
        return site
    if name in roster.broken:
        raise SettingsError(roster.broken[name])
    if name not in roster.sites:
        raise unknown_site(name, roster.names)
    return roster.sites[name]


def _fetched(url: str, site: Site | None, rules: Rules) -> Page:
    import asyncio

    from newsbeat.collect.single_page import fetch_one

    fetched = asyncio.run(fetch_one(url, site, rules, Clock().now()))
    if missing := fetched.missing:
        shown = Article(url=missing.url).without_keys(site.keys if site else frozenset()).url
        complain(f"The story is partial, as it lacks {shown}: {missing.text}.")
    return fetched.page


def _scripted(page: Page, article: Article, site: Site) -> Article:
    import asyncio

    from newsbeat.collect.single_page import apply_script

    notes: list[str] = []
    article = asyncio.run(apply_script(page, article, site, notes))
    for note in notes:
        complain(f"{site.name}: {note}")
    return article


def _say_with_sources(article: Article) -> None:
    """Every field, empty ones too."""
    names = [name for name in EXTRACTED if name not in ("body", "links", "images")]
    rows = [[name, article.sources.get(name, ""), as_text(getattr(article, name) or "-")] for name in names]
    size = f"{len(article.body):,} characters" if article.body else "-"
    rows += [
        [name, article.sources.get(name, ""), str(len(getattr(article, name)) or "-")] for name in ("links", "images")
    ]
    say_table([["field", "source", "value"], *rows, ["body", article.sources.get("body", ""), size]])
    if article.body:
        say()
        say(wrapped(article.body))
    say_links_and_images(article)
