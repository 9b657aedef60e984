"""`why`: says what came of an address, or of each story of a site that is not whole."""

from argparse import Namespace

from newsbeat.cli.opening import home_for_reading, store_of
from newsbeat.cli.site_names import SiteFinder, tagged_sites
from newsbeat.cli.terminal import advise, as_text, complain, say, say_json
from newsbeat.errors import UsageError
from newsbeat.health import Answer, incomplete_stories, why
from newsbeat.runtime.shared_clock import clock_of
from newsbeat.sites import Masks
from newsbeat.sites.lists import start_address


def run(arguments: Namespace) -> int:
    if (arguments.url is None) != bool(arguments.site or arguments.tag):
        raise UsageError("Give either an address, as in: newsbeat why URL, or sites: --site NAME or --tag NAME")
    if arguments.url is not None:
        start_address(arguments.url)  # a mere word is a mistake, though it could be a host's name
    roster = (home := home_for_reading(arguments)).load_sites()
    names = dict.fromkeys([*map(SiteFinder(home).name_of, arguments.site), *tagged_sites(arguments, home, roster)])
    with store_of(home, masks=Masks(home, roster)) as store:
        if names:
            now = clock_of(home, store).now()
            answers = [each for name in names for each in incomplete_stories(name, roster, store, now)]
        else:
            answers = [why(arguments.url, roster, store)]
    if arguments.json:
        for answer in answers:
            say_json(answer.to_dict())
    elif names:
        _say_list(answers)
    else:
        _say_in_full(answers[0])
    if not answers:
        whose = next(iter(names)) if len(names) == 1 else f"these {len(names):,} sites"
        complain(f"No story that {whose} showed lately is lost, waiting or partial.")
    return 0


def _say_in_full(answer: Answer) -> None:
    say(f"{_outcome(answer)}: {answer.url}")
    say(f"  {answer.text}")
    facts = {
        "article": answer.article,
        "site": answer.site,
        "seen": answer.seen,
        "on": answer.listing,
        "tries": answer.attempts,
        "next try": answer.next_try,
    }
    for name, value in facts.items():
        if value:
            say(f"  {name:<9} {as_text(value)}")
    reading = [f"Read it: newsbeat show {answer.article[:8]}"] if answer.article else []
    for line in [*(answer.advice or "").splitlines(), *reading]:
        advise(f"  {line}")


def _say_list(answers: list[Answer]) -> None:
    groups: dict[tuple[str, str | None], list[Answer]] = {}
    for answer in answers:
        groups.setdefault((answer.state, answer.reason), []).append(answer)
    for (state, _), alike in groups.items():
        say(f"{len(alike):,} {state}. {alike[0].cause}.")
        for answer in alike:
            say(f"  {answer.url}")
    if answers:
        complain("For what would change one of them: newsbeat why URL")


def _outcome(answer: Answer) -> str:
    return answer.outcome + (
        ", partial" if answer.partial else " for now" if answer.pending and not answer.article else ""
    )
