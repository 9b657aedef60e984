"""Tells a check for robots from a page. We are a robot, so a check ends the visit."""

import re
import time
from collections.abc import Iterable
from urllib.parse import unquote

from newsbeat.crawl._response import Response
from newsbeat.errors import MarkupError
from newsbeat.markup import parse_again
from newsbeat.urls.addresses import path_of

REASON = "it is a check for robots, which newsbeat does not solve"
MOST_TEXT = 1500  # characters; a page with more is no mere check

_HEADERS = ("cf-mitigated", "x-amzn-waf-action", "x-vercel-mitigated")
# In the code of the checks themselves, and not in what their makers add to ordinary pages.
_MARKS = re.compile(
    rb"_cf_chl_opt|cf-browser-verification|gokuProps|AwsWafIntegration\.(?:checkForceRefresh|saveReferrer)|"
    rb"anubis_challenge|captcha-delivery\.com/[ci]\.js|id=.px-captcha|sucuri_cloudproxy_js|ddos-guard/js-challenge|"
    rb"/_fs-ch-[\w-]+/(?:assets|errors)|/\.well-known/sgcaptcha|slowAES\.decrypt|bm-verify|_Incapsula_Resource\?[CS]WUDNSAI"
).search
_WORDS = re.compile(
    r"checking (?:your browser|if the site connection is secure)|verifying your browser|"
    r"(?:verify|verifying|confirm|prove|making sure) (?:that )?you(?:.re| are) (?:a |not a )?(?:human|robot|bot)\b|"
    r"enable javascript and cookies to continue|complete the (?:security check|captcha)|"
    r"(?:kein roboter|ein mensch) sind|n.êtes pas un robot|no eres un robot|вы не робот|проверка (?:вашего )?браузера|"
    r"人机验证",
    re.I,
).search
_SOLVERS = re.compile(
    r"//(?:challenges\.cloudflare\.com|[^/]*\.(?:awswaf|hcaptcha|captcha-delivery|arkoselabs)\.com|hcaptcha\.com)/|"
    r"/cdn-cgi/challenge-platform/|/recaptcha/(?:api|enterprise)|/\.within\.website/|/_Incapsula_Resource"
).search
# Whole steps of a path, since a story's slug may have any of these words.
_TAKES_A_PROOF = re.compile(
    r"/[_.]*(?:(?:js|bot|pow|browser|human)[-_]?(?:challenge|check|verify|verification)|verify[-_]?(?:human|browser)|"
    r"anti[-_]?bot|proof[-_]?of[-_]?work|(?:challenge|captcha|pow)/(?:verify|solve|answer|solution|submit|validate))"
    r"(?:/|\.php$|$)",
    re.I,
).search
_WORD = re.compile(r"[A-Za-z\d]+").findall
_DATE = re.compile(r"\b20\d\d[-/]?[01]\d[-/]?[0-3]\d\b")
_SHORTEST_TOKEN = 8  # letters, where there is no digit
_MOST_VALUES = 50


def is_known_challenge(page: Response) -> bool:
    if any(name in page.headers for name in _HEADERS):
        return True
    is_marked = _MARKS(page.body)
    if not is_marked and not _WORDS(page.text):
        return False
    try:
        page.tree  # noqa: B018  # it raises if the page is too costly to parse
    except MarkupError:
        return False
    tree = parse_again(page.utf8)
    tree.strip_tags(["script", "style", "template"])
    text = " ".join(tree.root.text(separator=" ").split()) if tree.root else ""
    if len(text) > MOST_TEXT:
        return False
    # A brief may be about such checks, and a list may link to one.
    return bool(is_marked or (_WORDS(text) and tree.css_first("article,time") is None and len(tree.css("a")) < 5))


def serves_challenges(url: str) -> bool:
    return bool(_SOLVERS(url))


def takes_a_proof(url: str) -> bool:
    """Whether it is where a site's own check takes its answer."""
    return bool(_TAKES_A_PROOF(path_of(url)))


def is_same_page(url: str, other: str) -> bool:
    """Whatever their queries."""
    return url.partition("#")[0].partition("?")[0] == other.partition("#")[0].partition("?")[0]


def carries_an_answer(url: str, given: Iterable[bytes]) -> bool:
    """Whether its query has a number or a token that the page worked out, as it is in nothing that it was given."""
    pairs = url.partition("#")[0].partition("?")[2].split("&")
    words = _WORD(_DATE.sub("", unquote(" ".join(pair.partition("=")[2] or pair for pair in pairs))))
    values = [word for word in words if not word.isalpha() or len(word) >= _SHORTEST_TOKEN]
    unseen = {value.encode() for value in values[:_MOST_VALUES] if not _is_the_time(value)}
    for body in (path_of(url).encode(), *given):
        unseen = {value for value in unseen if value not in body}
    return bool(unseen)


def _is_the_time(value: str) -> bool:
    """As pages add it to get past caches."""
    return value.isdecimal() and len(value) in (10, 13) and abs(int(value[:10]) - time.time()) < 3600
