"""Sends a message that shows whether a watch's channels work, and what they will get."""

import asyncio
import secrets
from collections.abc import Sequence

from newsbeat._clock import Clock
from newsbeat.alerts.channels import connect, send
from newsbeat.alerts.digest import Notification
from newsbeat.crawl import Fetcher
from newsbeat.records import Article
from newsbeat.sites import Channel
from newsbeat.watches.delivery.matcher import match_of
from newsbeat.watches.delivery.messages import body_of
from newsbeat.watches.delivery.outbox import destinations
from newsbeat.watches.delivery.routes import fitting
from newsbeat.watches.delivery.webhooks import Event, post
from newsbeat.watches.watch import Watch, Webhook


async def try_channels(watch: Watch, articles: Sequence[Article], clock: Clock) -> dict[Channel, str | None]:
    tries = (
        _try_webhook(watch, each, articles, clock) if isinstance(each, Webhook) else _try(watch, each, articles, clock)
        for each in destinations(watch)
    )
    return dict(zip(destinations(watch), await asyncio.gather(*tries), strict=True))


async def _try(watch: Watch, channel: Channel, articles: Sequence[Article], clock: Clock) -> str | None:
    if isinstance(connection := await connect(channel), str):
        return connection
    title, matches = f"{watch.name}: a test", [match_of(watch, each, clock.now()) for each in articles]
    if matches and (count := fitting(connection, watch, matches)):
        return await connection.send(title, body_of(watch, matches[:count], connection.form))
    text = body_of(watch, matches[:1], "text") or "The new matches of this watch will arrive here."
    return await send(channel, Notification(title, text))


async def _try_webhook(watch: Watch, webhook: Webhook, articles: Sequence[Article], clock: Clock) -> str | None:
    """Its type and id are its own, so that the receiver takes it for no news."""
    record = articles[0].to_dict() if articles else {}
    event = Event(watch.name, secrets.token_hex(), "watch.test", clock.now(), record)
    async with Fetcher() as fetcher:
        refusal = await post(fetcher, webhook, event, clock.now())
    return refusal.why if refusal else None
