"""Which of a page's blocks belong to its body, by its labels. The container's, insets' and lines' fits share this."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import accumulate

from fitting import Choice
from pages import LabelledPage

from newsbeat.extraction.page._outline import Block, Box
from newsbeat.extraction.page._survey import NOT_STORY, Survey, holder_of
from newsbeat.extraction.page.story._container import containers
from newsbeat.text.unspaced import DENSE

_WORDS = re.compile(rf"[{DENSE}]|[^\W{DENSE}]+").findall
_RUN = 4  # words in a row that the labelled body must share with the page
_SNIPPET = 30  # the words that a labelled snippet counts for
_COST_OF_A_LOSS = 1.5  # a reader can pass over clutter, but cannot get back lost text
_WEIGHT_OF_SET = {"zyte": 4.0, "fundus": 4.0}  # these are news, and small


class BodyLabels:
    def __init__(self, page: LabelledPage) -> None:
        document = page.document()
        self.survey = Survey(document.outline, document.headline.block)
        self.descriptions = [value for value, _ in document.meta.each("og:description", "description")]
        self.descriptions.append(document.data.text("description"))
        self.container = next(iter(containers(self.survey)), None)
        self.host = document.host
        self.weight = _WEIGHT_OF_SET.get(page.set, 1.0)
        self.is_sampled = bool(page.labels["with"])  # only a few snippets are labelled
        blocks = document.outline.blocks
        counts = (
            _by_snippets(blocks, page.labels) if self.is_sampled else _by_text(self.survey, page.labels["body"] or "")
        )
        self._right, self._wrong = ([count[side] for count in counts] for side in (0, 1))
        self._wanted = sum(self._right)
        self.is_cut_short = not self.is_sampled and self._omits_paragraphs()

    def _omits_paragraphs(self) -> bool:
        """Some labels end in the middle of a long text, or leave out much of it. They would teach to lose text."""
        right, wrong = Counter[Box](), Counter[Box]()
        for block in self.survey.outline.blocks:
            if block.size > 150 and block.box.tag == "p":
                right[holder_of(block.box)] += self._right[block.index]
                wrong[holder_of(block.box)] += self._wrong[block.index]
        return not self._wanted or sum(wrong[box] for box in right if right[box]) > 0.2 * self._wanted

    def f1(self, blocks: Iterable[Block]) -> float:
        right, wrong = self._words_in([block.index for block in blocks])
        return 2 * right / (right + wrong + self._wanted or 1)

    def choice(self, evidence: Mapping[str, float], indexes: Iterable[int], tolerated: float = 1.0) -> list[Choice]:
        """Whether these blocks should go. They stay with up to `tolerated` wrong words for each right one."""
        right, wrong = self._words_in(list(indexes))
        if not right + wrong or not self._wanted or self.is_cut_short:
            return []
        goes = wrong > tolerated * right
        # A stray label matters to a reader, however few its words.
        stake = 0.7 if self.is_sampled else 0.15 + min(2, 20 * (wrong if goes else right) / self._wanted)
        stake *= 1 if goes else _COST_OF_A_LOSS
        return [Choice([evidence], [float(goes)], float(not goes), self.weight * stake)]

    def _words_in(self, indexes: list[int]) -> tuple[int, int]:
        return sum(self._right[index] for index in indexes), sum(self._wrong[index] for index in indexes)


def _by_snippets(blocks: list[Block], labels: Mapping[str, list[str]]) -> list[tuple[int, int]]:
    wanted, unwanted = ([" ".join(text.split()) for text in labels[key]] for key in ("with", "without"))
    counts = []
    for block in blocks:
        is_wanted = any(text in block.text for text in wanted) and block.box.tag != "h1"
        counts.append((_SNIPPET * is_wanted, _SNIPPET * any(text in block.text for text in unwanted)))
    return counts


def _by_text(survey: Survey, body: str) -> list[tuple[int, int]]:
    """The words of each block that are in the body, and those that are not. Labellers disagree on code."""
    blocks = survey.outline.blocks
    truth, lines = _WORDS(body.lower()), {tuple(_WORDS(line)) for line in re.split(r"[\n|]", body.lower())}
    runs = Counter(tuple(truth[at : at + _RUN]) for at in range(len(truth)))
    each = [tuple(_WORDS(block.text.lower())) for block in blocks]
    words, copies = [word for own in each for word in own], Counter(each)
    on_page = [tuple(words[at : at + _RUN]) for at in range(len(words))]
    shown, covered, repeated = Counter(on_page), [False] * (len(words) + _RUN), [False] * len(words)
    for at, run in enumerate(on_page):
        if run in runs:
            covered[at : at + _RUN] = [True] * _RUN
            repeated[at] = shown[run] > runs[run]
    counts, seen = [], set()
    for block, own, end in zip(blocks, each, accumulate(map(len, each)), strict=True):
        is_right = own in lines or sum(covered[end - len(own) : end]) > 0.6 * len(own)
        is_a_copy = copies[own] > 1 or sum(repeated[end - len(own) : end]) > 0.6 * max(1, len(own) - _RUN)
        is_set_off = block.linked > 0.8 or survey.around[block.box] & NOT_STORY or block.box.tag == "h1"
        is_set_off = is_set_off or own in seen
        seen.add(own)
        if block.box.tag == "pre" or (is_right and is_a_copy and is_set_off):  # the label may mean the other copy
            counts.append((0, 0))
        else:
            counts.append((len(own), 0) if is_right else (0, len(own)))
    return counts
