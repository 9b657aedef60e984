"""Answers the requests of a page, its frames and its workers. What is not answered here goes nowhere.

Playwright's own routing lets the hops of a redirect pass unseen, so this speaks the DevTools protocol.
"""

from base64 import b64decode, b64encode
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from playwright.async_api import CDPSession

from newsbeat.crawl._context import Context, Request
from newsbeat.crawl._errors import TRANSIENT_STATUSES, CrawlError, Failure
from newsbeat.crawl._response import Response
from newsbeat.crawl.browser import _workers
from newsbeat.crawl.browser._cache import ScriptCache
from newsbeat.crawl.browser._challenges import REASON, is_same_page, takes_a_proof
from newsbeat.crawl.browser._job import Job
from newsbeat.crawl.browser._policy import headers_for_browser, headers_for_server, why_refuse
from newsbeat.crawl.browser._traffic import Traffic
from newsbeat.urls.addresses import absolute, origin_of, route_of

# A style sheet that fails stops some apps.
_STAND_INS = {"Stylesheet": Response(200, {"Content-Type": "text/css", "Access-Control-Allow-Origin": "*"})}
_CACHED = ("Script", "Stylesheet")


@dataclass(frozen=True, slots=True)
class Navigation:
    url: str  # with its route
    method: str


class PageRequests:
    def __init__(self, job: Job, cache: ScriptCache, traffic: Traffic) -> None:
        self._job, self._cache, self._traffic = job, cache, traffic
        self.main_frame: str | None = None
        self.navigation: Navigation | None = None  # that the main frame tried, and was kept from
        self._hops: dict[str, tuple[int, bool]] = {}  # by request: redirects so far, and whether one was public
        self._has_public_frame = False
        self._streams: set[str] = set()

    @property
    def public_only(self) -> bool:
        """For a request that may come from any frame."""
        return self._job.public_only or self._has_public_frame

    async def answer(self, session: CDPSession, event: dict[str, Any]) -> None:
        try:
            response = await self._response_to(event)
        except CrawlError as error:
            if event["resourceType"] not in ("Stylesheet", "Document") and error.kind is not Failure.BINARY:
                self._traffic.fail(error)
            response = _STAND_INS.get(event["resourceType"])
        except ValueError:  # a header that cannot be sent
            response = None
        with suppress(Exception):  # the page has withdrawn the request, or is gone
            if response is not None:
                with suppress(Exception):
                    await session.send("Fetch.fulfillRequest", _fulfilment(event["requestId"], response))
                    return
            # Unlike other failures, this one leaves a frame's document in place.
            await session.send("Fetch.failRequest", {"requestId": event["requestId"], "errorReason": "Aborted"})

    async def _response_to(self, event: dict[str, Any]) -> Response | None:
        asked, kind, job = event["request"], event["resourceType"], self._job
        if self.main_frame is None:
            self.main_frame = event["frameId"]
            return _as_document(job.document)
        if (url := absolute(asked["url"])) is None:
            return None
        in_main_frame = event["frameId"] == self.main_frame
        if kind == "Document" and in_main_frame:
            self.navigation = Navigation(url + route_of(asked.get("urlFragment", "")), asked["method"])
            return None
        headers = {name.lower(): value for name, value in asked["headers"].items()}
        upload = b"".join(b64decode(part.get("bytes", "")) for part in asked.get("postDataEntries", ()))
        hops, was_public = self._hops.pop(event.get("redirectedRequestId", ""), (0, False))
        if why_refuse(kind, asked["method"], url, headers, len(upload)) or url in self._streams:
            return _STAND_INS.get(kind)
        if hops and in_main_frame and job.login and job.login.is_at(url):
            raise CrawlError(Context(url), Failure.STATUS, "the site asks to log in", status=401)
        if kind != "Document" and takes_a_proof(url):
            raise CrawlError(Context(url), Failure.CHALLENGE, REASON)
        if kind == "EventSource":  # it is cut short, and would connect again
            self._streams.add(url)
        if is_same_page(url, job.url):  # or it could pass a check, and then ask for itself with the proof
            headers["cookie"] = "; ".join(f"{each['name']}={each['value']}" for each in job.cookies)
        public_only = was_public or (job.public_only if in_main_frame else self.public_only)
        ctx = Context(url, job.url, job.ctx.depth, public_only=public_only)
        if hops > job.options.max_redirects:
            raise CrawlError(ctx, Failure.REDIRECT_LOOP, f"still redirecting after {hops - 1} hops")
        sent = headers_for_server(headers, job.options)
        options = job.options
        if kind in _CACHED and not job.is_own(url):  # the page stands still for it, and may do without
            options = replace(options, timeout=options.timeout / 2)
        request = Request(ctx, options, asked["method"], sent, upload or None, for_page=True)
        if kind == "Document" or not in_main_frame:  # a frame is no part of the result, so it is not waited for
            response = await self._fetch(request, kind)
            self._has_public_frame |= kind == "Document" and not response.private
        else:
            with self._traffic.waiting_for(url, upload):
                response = await self._fetch(request, kind)
        if "Location" in response.headers:
            self._hops[event["requestId"]] = hops + 1, public_only or not response.private
        if kind != "Document" and _is_failure(response.status, kind):
            failure = CrawlError.for_status(ctx, response.status)
            if kind == "Stylesheet":
                raise failure
            self._traffic.fail(failure)
        return _workers.prepared(response, asked.get("urlFragment", ""))

    async def _fetch(self, request: Request, kind: str) -> Response:
        job, url = self._job, request.ctx.url

        async def send(conditions: Mapping[str, str]) -> Response:
            conditional = replace(request, headers={**request.headers, **conditions})
            return await job.network.send(conditional, paced=kind == "Document")

        self._traffic.admit(url)
        await job.network.check(request)
        if kind in _CACHED and request.method == "GET":
            key = (job.identity, origin_of(job.url), request.ctx.public_only, request.headers.get("origin"), url)
            response = await self._cache.get(key, job.document.url, send)
        else:
            response = await send({})
        self._traffic.receive(url, response.body)
        return response


def _is_failure(status: int, kind: str) -> bool:
    """An API's 404 is an answer, which the page may show."""
    return status >= 400 if kind in _CACHED else status in TRANSIENT_STATUSES or status in (401, 403)


def _as_document(document: Response) -> Response:
    given = Response(200, document.headers, document.body)
    if document.encoding == "utf-8" or not document.content_type:  # Chromium would guess
        given.headers["Content-Type"] = f"{document.content_type or 'text/html'}; charset=utf-8"
        given.body = document.utf8
    return given


def _fulfilment(request_id: str, response: Response) -> dict[str, Any]:
    lines = "\0".join(f"{name}: {value}" for name, value in headers_for_browser(response))
    return {
        "requestId": request_id,
        "responseCode": response.status,
        "responsePhrase": "-",  # Chromium refuses a status that it has no phrase for
        "binaryResponseHeaders": b64encode(lines.encode(errors="surrogateescape")).decode(),
        "body": b64encode(response.body).decode(),
    }
