"""Finds which of many terms an article has, by looking its tokens up among the terms and not the other way round."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

from newsbeat._structs import replace
from newsbeat.records import Article
from newsbeat.search import scan
from newsbeat.search.analysis.rows import rows_of
from newsbeat.search.analysis.slot_table import SlotTable
from newsbeat.search.analysis.slots import Slot
from newsbeat.search.analysis.stemmers import language_code
from newsbeat.search.language.tree import And, Near, Node, Not, Or, Term, leaves


class Findings:
    """Answers for one article as `scan.matches` does, and scans only where the tokens alone leave a doubt."""

    def __init__(self, analysed: scan.Analysed, certain: set[Term], doubtful: dict[Term, list[scan.Passage]]) -> None:
        self.analysed, self._doubtful = analysed, doubtful
        self.possible = certain.union(doubtful)  # some field has all of their tokens
        self._known: dict[Node, bool] = dict.fromkeys(certain, True)

    def matches(self, node: Node) -> bool:
        match node:
            case And(parts):
                return all(map(self.matches, parts))
            case Or(parts):
                return any(map(self.matches, parts))
            case Not(part):
                return not self.matches(part)
        if not self._may_match(node):
            return False
        if (known := self._known.get(node)) is None:
            known = self._known[node] = self._scanned(node)
        return known

    def _may_match(self, node: Node) -> bool:
        """By the tokens alone."""
        if isinstance(node, Near):
            return not (self.possible.isdisjoint(node.left) or self.possible.isdisjoint(node.right))
        return not isinstance(node, Term) or node in self.possible

    def _scanned(self, node: Node) -> bool:
        if isinstance(node, Term):
            return any(passage.has(node) for passage in self._doubtful[node])
        return scan.matches(self.narrowed(node) if isinstance(node, Near) else node, self.analysed)

    def narrowed(self, near: Near) -> Near:
        """Without the alternatives that the article lacks."""
        left, right = (tuple(filter(self.possible.__contains__, side)) for side in (near.left, near.right))
        return replace(near, left=left, right=right)


class TermLookup:
    """For the terms of these queries. It gets faster with use, and threads may share it."""

    def __init__(self, queries: Iterable[Node]) -> None:
        numbers: dict[Slot, int] = {}
        # By the number of a row's longest slot: all its slots, its term, and whether their presence is a match.
        self._rows: dict[int, list[tuple[frozenset[int], Term, bool]]] = defaultdict(list)
        for term in dict.fromkeys(leaf for query in queries for leaf in leaves(query) if isinstance(leaf, Term)):
            for row in rows_of(term):
                slots = [numbers.setdefault(slot, len(numbers)) for slot in row]
                longest = max(range(len(row)), key=[len(slot.token) for slot in row].__getitem__)
                is_certain = len(row) == 1 and not row[0].written
                self._rows[slots[longest]].append((frozenset(slots), term, is_certain))
        self._table = SlotTable(list(numbers))

    def findings(self, article: Article) -> Findings:
        analysed = scan.Analysed(article)
        certain: set[Term] = set()
        doubtful: dict[Term, list[scan.Passage]] = {}
        code = language_code(article.language)
        for field, passage in analysed.passages() if self._rows else ():
            present = self._table.taking(passage.vocabulary, code)
            for slots, term, is_certain in chain.from_iterable(self._rows.get(slot, ()) for slot in present):
                if slots <= present and term.field in (None, field):
                    certain.add(term) if is_certain else doubtful.setdefault(term, []).append(passage)
        return Findings(analysed, certain, doubtful)
