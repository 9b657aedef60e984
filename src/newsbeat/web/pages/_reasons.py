"""Why an address gave no article, in words."""

from http import HTTPStatus

_WORDS = {
    "ignored_by_rule": "It matches your [links] ignore rule",
    "not_in_articles_rule": "It does not match your [links] articles rule",
    "skipped_by_script": "The site’s script turned it down",
    "other_site": "It leads to another site",
    "listing_link": "The link looks like a section, a tag or an archive",
    "standing_link": "The link looks like a standing page, such as “About”",
    "unlikely_link": "The link does not look like a story",
    "trap": "The address is endlessly long or repeats itself",
    "file": "It is a file, such as a picture or a PDF",
    "too_old": "It is older than the site’s max_age",
    "undated_in_sitemap": "A sitemap lists it without a date",
    "disallowed": "robots.txt forbids it",
    "robots_unreadable": "robots.txt could not be read, so nothing was fetched",
    "paused": "The host asked for a pause",
    "private_address": "A public page led to a private address",
    "dns": "The host’s name is unknown",
    "connect": "The host could not be reached",
    "tls": "The secure connection failed",
    "proxy": "The proxy failed",
    "login": "The login failed",
    "timeout": "The answer took too long",
    "broken_response": "The answer was cut off or malformed",
    "too_large": "It is larger than the site’s max_size",
    "binary": "The answer is not text",
    "redirect_loop": "It redirects without end",
    "redirect_refused": "Its redirect could not be followed",
    "out_of_scope": "It redirects away from the site",
    "empty_answer": "The answer was empty",
    "cut_short": "The page broke off before its end",
    "redirect_to_front_page": "It redirects to the front page",
    "not_html": "It is not a web page",
    "markup": "Its markup could not be read",
    "listing": "The page is a list of teasers",
    "standing_page": "The page is a standing page, not a story",
    "wall": "The page is a login, a consent form or a bot check",
    "not_found_page": "The page says “not found”",
    "error_page": "The page says that the site is out of order",
    "no_text": "The page has no text",
    "duplicate": "The story is stored under another address",
    "extraction_error": "Reading the page failed",
    "kills_the_process": "Reading the page ended the process, so it is left alone",
    "listing_over_budget": "A listing was left for a later round, to keep within max_requests",
    "listing_of_comments": "It is a feed of comments",
}
_STAGES = {"listing": "A listing", "recheck": "A check for edits", "repair": "A fetch for a repair"}
_PHRASES = {f"http_{status.value}": f" ({status.phrase})" for status in HTTPStatus}


def in_words(reason: str | None) -> str:
    stage, _, rest = (reason := reason or "no reason was kept").partition("_")
    if reason in _WORDS:
        return _WORDS[reason]
    if stage == "http":
        return f"The server answered {rest}{_PHRASES.get(reason, '')}"
    if stage in _STAGES:
        words = in_words(rest)
        return f"{_STAGES[stage]}: {words[0].lower()}{words[1:]}"
    return reason.replace("_", " ").capitalize()
