from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat.crawl import Failure, Response, normalize

from support.crawling import Notes
from support.web import Answer, in_turn, linking, moved


def endless(asked):
    return linking(*(f"{asked.path.rstrip('/')}/{name}" for name in "abc"))


def test_a_seed_is_depth_zero(host, crawl):
    host.otherwise = endless
    notes = crawl(host.url, max_depth=1)
    assert (notes.paths, notes.report.counts["too_deep"]) == (["/", "/a", "/b", "/c"], 9)


def test_max_links_counts_addresses_and_not_repeats(host, crawl):
    host.pages["/"] = linking("/a", "/a#part", "/b", "/c")
    assert crawl(host.url, max_links=2).report.counts["over_max_links"] == 1
    assert host.paths[2:] == ["/a", "/b"]


@pytest.mark.parametrize("limit", [0, 1, 7])
def test_max_visits_is_exact_across_hosts(new_host, crawl, limit):
    hosts = [new_host() for _ in range(4)]
    for each in hosts:
        each.otherwise = endless
    notes = crawl([each.url for each in hosts], max_visits=limit)
    assert (len(notes.urls), notes.report.visits, notes.report.reason) == (limit, limit, "max_visits")


def test_max_visits_ends_a_crawl_of_endless_seeds(host, crawl):
    notes = Notes(fetch=lambda ctx, method: Response())
    assert crawl((f"{host.url}/{number}" for number in count()), notes, max_visits=2).paths == ["/0", "/1"]


def test_a_seed_that_is_no_web_address_is_counted_and_passed_over(crawl):
    report = crawl(["mailto:a@b.test", "", "http://", None, "\ud800"]).report
    assert (report.counts, report.errors) == ({"invalid": 5}, 0)


@pytest.mark.parametrize("confined", [True, False])
def test_links_and_their_redirects_leave_the_host_only_if_allowed(host, new_host, crawl, confined):
    other = new_host()
    host.pages = {"/": linking(other.url + "/a", "/out"), "/out": moved(other.url + "/b")}
    report = crawl(host.url, same_host_only=confined).report
    assert sorted(other.paths) == ([] if confined else ["/a", "/b", "/robots.txt"])
    assert report.counts["out_of_scope"] == 2 * confined


def test_scope_follows_where_a_seed_lands(host, new_host, crawl):
    other = new_host()
    host.pages["/"], other.pages = moved(other.url), {"/": linking("/a", host.url + "/back"), "/a": "page"}
    assert crawl(host.url).urls == [other.url + "/", other.url + "/a"]
    assert "/back" not in host.paths


def test_a_redirect_to_https_www_or_a_slash_is_not_taken_for_seen(twins, crawl):
    plain, secure = twins
    plain.pages = {"/": linking("/a"), "/a": moved("https://site.test/a")}
    secure.pages = {"/a": in_turn(moved("https://www.site.test/a"), moved("/a/")), "/a/": "page"}
    assert crawl("http://site.test").urls == ["http://site.test/", "https://www.site.test/a/"]


def test_a_page_is_visited_once_however_it_is_reached(host, crawl):
    host.pages = {"/": linking("/old", "/a", "/%61", "/a?", "/older"), "/a": "page"}
    host.pages["/old"] = host.pages["/older"] = moved("/a")
    assert crawl(host.url).paths == ["/", "/a"]


def test_with_redirects_off_the_target_is_not_fetched(host, crawl):
    host.pages["/"] = moved("/a")
    assert crawl(host.url, follow_redirects=False).report.counts == {"redirect": 1}
    assert "/a" not in host.paths


def test_the_user_s_normalize_decides_what_is_one_page_but_not_what_is_asked_for(host, crawl):
    host.pages["/"] = linking("/A?x=1", "/a?x=2")
    crawl(host.url, normalize=lambda url: url.partition("?")[0].lower())
    assert host.paths[2:] == ["/A?x=1"]


def test_a_normalize_that_fails_costs_that_address(host, crawl):
    assert [error.kind for error in crawl(host.url, normalize=lambda url: None).errors] == [Failure.HOOK]


@given(st.lists(st.sampled_from([*"aZ0~-/?&=", "%2f", "%2F", "%41", "%7e", "%25", "%c3%a9", "%20"])).map("".join))
def test_normalize_is_stable_and_keeps_what_servers_tell_apart(rest):
    once = normalize(url := "http://site.test/" + rest)
    assert normalize(once) == once == normalize(url.replace("%2f", "%2F").replace("~", "%7E"))
    assert [once.count(mark) for mark in "/&="] == [url.count(mark) for mark in "/&="]


@pytest.mark.parametrize(
    ("markup", "header", "followed"),
    [
        ('<a href="/a" rel="ugc NoFollow">', None, False),
        ('<meta name="ROBOTS" content="index, nofollow"><a href="/a">', None, False),
        ('<meta name="newsbeat" content="none"><a href="/a">', None, False),
        ('<meta name="otherbot" content="nofollow"><a href="/a">', None, True),
        ('<a href="/a">', "nofollow", False),
        ('<a href="/a">', "otherbot: noindex, nofollow", True),
        ('<a href="/a">', "otherbot: noindex, newsbeat: nofollow", False),
        ('<a href="/a">', "max-image-preview: none", True),
    ],
)
@pytest.mark.parametrize("obey", [True, False])
def test_nofollow_comes_from_links_meta_tags_and_headers(host, crawl, markup, header, followed, obey):
    host.pages["/"] = Answer(markup, headers={"X-Robots-Tag": header})
    crawl(host.url, obey_nofollow=obey)
    assert ("/a" in host.paths) is (followed or not obey)


@pytest.mark.parametrize("skip", [True, False])
def test_a_noindex_page_can_be_skipped_and_its_links_are_still_followed(host, crawl, skip):
    host.pages["/"] = '<meta name="robots" content="noindex">' + linking("/a")
    host.pages |= {"/a": Answer(linking("/b"), headers={"X-Robots-Tag": "noindex"}), "/b": "page"}
    assert crawl(host.url, skip_noindex=skip).paths == (["/b"] if skip else ["/", "/a", "/b"])


def test_frames_areas_and_refreshes_are_followed_from_the_base(host, crawl):
    host.otherwise = "page"
    host.pages["/"] = (
        '<meta http-equiv="Refresh" content="5; URL=\'r\'"><base href="/in/"><base href="/not/">'
        '<frame src="f"><iframe src="i"></iframe><area href="m"><img src="picture"><link href="style">'
    )
    notes = crawl(host.url)
    assert notes.paths[1:] == ["/in/r", "/in/f", "/in/i", "/in/m"]
    assert [ctx.tag for ctx in notes.contexts[1:]] == ["meta", "frame", "iframe", "area"]


def test_one_relative_spelling_leads_to_different_pages_from_different_folders(host, crawl):
    host.pages = {"/": linking("/a/", "/b/"), "/a/": linking("next"), "/b/": linking("next")}
    crawl(host.url)
    assert host.paths[-2:] == ["/a/next", "/b/next"]


@pytest.mark.parametrize("binary", [True, False])
def test_binary_content_is_opt_in_and_never_searched_for_links(host, crawl, binary):
    host.pages["/"] = Answer(linking("/a"), headers={"Content-Type": "application/pdf"})
    assert crawl(host.url, binary=binary).report.counts == {"visited" if binary else "binary": 1}


def test_each_failing_address_is_one_error_after_its_retries(host, crawl):
    host.pages = {"/": linking("/busy", "/gone", "/big", "/gone"), "/busy": Answer(status=503), "/big": "x" * 999}
    assert [error.label for error in crawl(host.url, max_size=500).errors] == ["http_503", "http_404", "too_large"]


def test_a_dead_origin_s_addresses_fail_once_however_well_its_sibling_does(twins, crawl):
    plain, secure = twins
    secure.pages["/robots.txt"], plain.otherwise = Answer(status=500), "page"
    plain.pages = {"/": linking("https://site.test/x", "/out", "/a", "/b"), "/out": moved("https://site.test/y")}
    assert [error.ctx.url for error in crawl("http://site.test").errors] == [f"https://site.test/{n}" for n in "xy"]


def test_a_long_list_of_seeds_on_a_dead_host_fails_once_each(host, crawl):
    host.pages["/robots.txt"] = Answer(status=500)
    notes = Notes(fetch=lambda ctx, method: Response(500))
    assert len(crawl([f"{host.url}/{number}" for number in range(1600)], notes, retries=0).errors) == 1600


def test_a_public_page_leads_to_no_private_address(host, crawl):
    def public(ctx, method):
        if ctx.url.startswith("http://public.test/"):
            return Response(body=linking(host.url, f"http://inner.test:{host.port}/"))
        return None

    notes = crawl("http://public.test/", Notes(fetch=public), names={"inner.test": host.name}, same_host_only=False)
    assert ([error.kind for error in notes.errors], host.paths) == ([Failure.PRIVATE_ADDRESS] * 2, [])
