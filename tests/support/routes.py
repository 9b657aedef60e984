"""The routes of the web interface, taken from the application, so that a new one is tested unasked."""

import re
from urllib.parse import quote


def described(server):
    """Each method and path, with `{name}` and the like in it."""
    from fastapi.routing import iter_route_contexts

    from newsbeat._clock import Clock
    from newsbeat.sites import Home, Listening, LiveHome
    from newsbeat.web import Context, create_app

    context = Context(LiveHome(Home(server.home), None, Clock()), Clock(), Listening(port=0))
    for route in iter_route_contexts(create_app(context).routes):
        yield from ((method, route.path_format) for method in sorted(route.methods - {"HEAD"}))


def filled(path, **values):
    return re.sub(r"\{(\w+)}", lambda found: quote(values.get(found[1], "x"), safe="", errors="surrogatepass"), path)
