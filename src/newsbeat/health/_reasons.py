"""The reasons for which an address gives no whole story: what kind each is, and how it is put in words."""

from http import HTTPStatus

PAYWALL, SUMMARY_ONLY = "paywall", "summary_only"  # why a stored story is partial

_TRANSIENT = ("dns", "connect", "tls", "proxy", "timeout", "broken", "robots_unreadable", "paused", "empty", "login",
              "error_page", "cut_short", "http_5", "http_408", "http_425", "http_429", "postponed",
              "browser")  # fmt: skip
_NO_STORY = (
    "listing",
    "standing_page",
    "shop_page",
    "unlike_stories",
    "binary",
    "not_html",
    "other_site",
    "ignored_by_rule",
)

_REASONS = {
    "ignored_by_rule": "It matches your [links] ignore rule",
    "not_in_articles_rule": "It does not match your [links] articles rule",
    "skipped_by_script": "The site’s script turned it down",
    "other_site": "It leads to another site",
    "listing_link": "The link looks like a section, a tag or an archive",
    "standing_link": "The link looks like a standing page, such as “About”",
    "unlikely_link": "The link does not look like a story",
    "trap": "The address is endlessly long or repeats itself",
    "file": "It is a file, such as a picture, or a PDF that is not linked as a story",
    "pdf_copy": "It is the PDF copy of a story that is linked beside it",
    "pdf_scanned": "It is a scanned PDF, with pictures and no text",
    "pdf_locked": "It is a PDF that is locked with a password",
    "pdf_damaged": "It is a damaged PDF",
    "pdf_garbled": "It is a PDF with garbled text, as its fonts do not say which letters they draw",
    "pdf_too_large": "It is a PDF that is too large to read, in pages, time or memory",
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
    "binary": "The answer is neither text nor a PDF",
    "redirect_loop": "It redirects without end",
    "redirect_refused": "Its redirect could not be followed",
    "out_of_scope": "It redirects away from the site",
    "empty_answer": "The answer was empty",
    "left_behind": "The site has left its host, and the story was not found on another",
    "cut_short": "The page broke off before its end",
    "redirect_to_front_page": "It redirects to the front page",
    "not_html": "It is neither a web page nor a PDF",
    "markup": "Its markup could not be read",
    "listing": "The page is a list of teasers",
    "standing_page": "The page is a standing page, not a story",
    "shop_page": "The page offers a product",
    "unlike_stories": "The page lacks what the site’s stories have, such as a date or a byline",
    "wall": "The page is a login, a consent form or a bot check",
    "not_found_page": "The page says “not found”",
    "error_page": "The page says that the site is out of order",
    "no_text": "The page has no text",
    "needs_javascript": 'The page needs JavaScript, and its site has browser = "never"',
    "no_browser": "The page needs JavaScript, and no browser could be started",
    "browser_failed": "The page’s JavaScript did not load, hung or crashed the browser",
    "stays_blank": "The page needs JavaScript, and stays blank in the browser",
    "challenge": "The page is a bot check, which newsbeat does not solve",
    "duplicate": "The story is stored under another address",
    "extraction_error": "Reading the page failed",
    "kills_the_process": "Reading the page ended the process, so it is left alone",
    PAYWALL: "A paywall cuts its text off",
    SUMMARY_ONLY: "Its feed gives only a summary, and no page has more",
    "pdf_in_part": "Some pages of its PDF are scanned or damaged, or lie beyond the limit on pages or text",
    "part_postponed": "Its other pages were left for a later round",
    "part_too_many": "It has more pages than are fetched",
    "part_missing": "One of its pages is missing",
    "redirect": "It is a redirect",
    "revisit_without_original": "Its record repeats an earlier capture, which was not imported",
    "not_rendered": "It was captured before its scripts had drawn the text. Import its address instead",
    "damaged_record": "Its record is damaged",
    "damaged_article": "Its stored article is damaged",
    "site_file_broken": "Its site’s file does not load",
    "script_failed": "The site’s script failed",
    "host_down": "Its host had failed too often in a row",
    "pruned": "It was stored, and has been pruned",
    "waiting": "Its link was taken, and waits to be fetched",
    "taken_down": "It was taken down",
    "forgotten": "Its link was taken, and then let go when a rule or a date left it out",
    "listing_over_budget": "A listing was left for a later round, to keep within max_requests",
    "listing_of_comments": "It is a feed of comments",
}
_STAGES = {
    "listing": "A listing",
    "recheck": "A check for edits",
    "repair": "A fetch for a repair",
    "part": "One of its pages",
}
_PHRASES = {f"http_{status.value}": f" ({status.phrase})" for status in HTTPStatus}


def is_transient(reason: str) -> bool:
    return reason.removeprefix("part_").startswith(_TRANSIENT)


def shows_no_story(reason: str) -> bool:
    """Whether it says that the link is no story of this site, as against one that could not be had."""
    return reason in _NO_STORY


def in_words(reason: str | None, *, lower: bool = False) -> str:
    """A sentence, less its full stop."""
    stage, _, rest = (reason := reason or "no reason was kept").partition("_")
    if reason in _REASONS:
        words = _REASONS[reason]
    elif stage == "http":
        words = f"The server answered {rest}{_PHRASES.get(reason, '')}"
    elif stage in _STAGES:
        words = f"{_STAGES[stage]}: {in_words(rest, lower=True)}"
    else:
        words = reason.replace("_", " ").capitalize()
    return words[0].lower() + words[1:] if lower else words
