"""Gives all that a store holds of a site another name. Each step may be cut short and repeated."""

import re
import shlex
from collections.abc import Iterator

from newsbeat._structs import replace
from newsbeat.store._interface import MESSAGES_KEPT, KeysOf, Store
from newsbeat.store._json_records import KINDS, RENAMES, SITES
from newsbeat.store.records._health import Message
from newsbeat.store.records._interruptions import joined_logs
from newsbeat.store.records._sites import SiteRecord
from newsbeat.urls.redaction import redacted_name


def rename_records(store: Store, old: str, new: str) -> None:
    """Its keyed records and its messages."""
    for kind in KINDS:
        records, keys = store.records(kind), kind.keys_of_site(old)
        renamed = [kind.renamed(each, new) for each in records.get(keys).values()]
        later = records.get([kind.key(each) for each in renamed])  # from rounds under the new name
        if kind is SITES:
            records.put([_merged(each, later[new]) if later else each for each in renamed])
        else:
            records.put([each for each in renamed if kind.key(each) not in later])
        records.forget(keys)
    store.messages.update([_readdressed(each, new) for each in store.messages.recent(old, 2 * MESSAGES_KEPT)])


def rename_articles(store: Store, old: str, new: str, keys_of: KeysOf = lambda url: ()) -> Iterator[int]:
    """And its links. After each batch it gives the number of articles in it."""
    while store.renaming.links(old, new):
        yield 0
    while count := store.renaming.articles(old, new, keys_of):
        yield count
    store.renaming.recount(old)


def follow_renames(source: Store, target: Store) -> None:
    """After a copy. It has renamed the records that both stores have, and this renames what is left in the target."""
    for rename in sorted(source.records(RENAMES).each(), key=lambda each: each.begun):
        old, new = rename.old, rename.new
        if rename.done and (doubles := target.changes.load(rename.doubles).keys()):
            links = target.links.get(doubles)
            target.pruning.drop_articles(doubles)
            target.links.put(list(links.values()))  # their stories were not pruned
        is_in_use = source.records(SITES).get([old]) or source.changes.arrived(0, [old], 1)
        first = [article.id or "" for _, article in target.changes.arrived(0, [old], 1)]
        is_copied = not first or source.changes.load(first) or target.changes.arrived(0, [new], 1)
        if is_in_use or not is_copied:  # then the name is another site's
            target.renaming.recount(old)
            for kind in KINDS if is_in_use else ():  # what the later site has not overwritten is the renamed one's
                keys = kind.keys_of_site(old)
                target.records(kind).forget(set(keys) - source.records(kind).get(keys).keys())
            continue
        if target.records(SITES).get([new]):
            target.records(SITES).forget([old])
        rename_records(target, old, new)
        sum(rename_articles(target, old, new))


def _merged(earlier: SiteRecord, later: SiteRecord) -> SiteRecord:
    """For a site whose file was renamed by hand, and that has had rounds since. All that was learnt of it counts."""
    if later.last_round is None or (earlier.last_round and later.last_round.ended <= earlier.last_round.ended):
        return earlier
    return replace(
        earlier,
        link_rules=later.link_rules,
        listings=later.listings,
        last_round=later.last_round,
        rounds=later.rounds + earlier.rounds.removeprefix(later.rounds),
        interruptions=joined_logs(earlier, later),
        last_success=later.last_success or earlier.last_success,
        recheck_ages=(),  # so that the rechecks are planned anew
        learnt=tuple(dict.fromkeys((*earlier.learnt, *later.learnt))),
        furniture=earlier.furniture | later.furniture,
    )


def _readdressed(message: Message, new: str) -> Message:
    """The name is replaced where it is plainly one, since it may also be a word or a part of an address."""
    old = redacted_name(message.site)
    in_command = re.compile(rf"(newsbeat (?:\S+ )+?){re.escape(shlex.quote(old))}(?=$|[.,]? )", re.M)

    def reworded(text: str) -> str:
        text = new + text.removeprefix(old) if text.startswith(f"{old}: ") else text
        text = text.replace(f"sites/{old}.", f"sites/{new}.")
        return in_command.sub(lambda found: found[1] + shlex.quote(new), text)

    return replace(message, site=new, title=reworded(message.title), text=reworded(message.text))
