"""The last step of extraction, the same at collection and at re-extraction."""

from dataclasses import replace

from newsbeat import extraction
from newsbeat.collect._scripting import SiteScript
from newsbeat.records import Article, Page
from newsbeat.sites import Site


async def finished(page: Page, reading: "extraction.Reading", site: Site, script: SiteScript) -> Article:
    """The article after the site's script, with the version of its rules. Where the script failed it has no version."""
    article = (await script.finish(page, reading.article)).without_keys(site.keys)
    return replace(article, rules=None if article.sources.get("script") == "failed" else site.rules_version)
