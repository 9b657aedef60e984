from argparse import Namespace

from newsbeat.cli._opening import home_for_reading, store_of
from newsbeat.cli._terminal import complain, say_json
from newsbeat.sites import unknown_site


def run(arguments: Namespace) -> int:
    home = home_for_reading(arguments)
    with store_of(home) as store:
        if not store.exists:
            complain(f"Nothing has been collected in {home.path} yet.")
        if arguments.site is not None and arguments.site not in (
            names := [*home.site_files(), *store.articles.count()]
        ):
            raise unknown_site(arguments.site, names)
        for article in store.articles.each(arguments.site):
            say_json(article.to_dict())
    return 0
