"""What handlers ask for in their signatures."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import Depends, Request

from newsbeat.errors import UsageError
from newsbeat.sites import unknown_site
from newsbeat.store import Store
from newsbeat.web._context import Context
from newsbeat.web._query import Asked, search_from


async def context_of(request: Request) -> Context:
    context: Context = request.app.state.context
    return context


WithContext = Annotated[Context, Depends(context_of)]


def checked_search(request: Request, store: Store, takes: Sequence[str]) -> Asked:
    """For programs, where a misspelt parameter or site would give a wrong answer and nobody would notice."""
    context: Context = request.app.state.context
    for name in request.query_params:
        if name not in takes:
            raise UsageError(f'There is no parameter "{name}" here. There are {", ".join(takes)}.')
    asked = search_from(request.query_params.multi_items(), context.clock.now())
    check_sites(asked.filters.sites, context, store)
    return asked


def check_sites(sites: Sequence[str], context: Context, store: Store) -> None:
    """Each must have a site file or articles."""
    names = [*context.roster.names, *store.articles.count()] if sites else []
    for name in sites:
        if name not in names:
            raise unknown_site(name, names)
