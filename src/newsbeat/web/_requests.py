"""What handlers ask for in their signatures."""

from typing import Annotated

from fastapi import Depends, Request

from newsbeat.web._context import Context


async def context_of(request: Request) -> Context:
    context: Context = request.app.state.context
    return context


WithContext = Annotated[Context, Depends(context_of)]
