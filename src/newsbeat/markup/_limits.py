"""What a page may cost the parser."""

from dataclasses import dataclass, fields

from newsbeat.errors import MarkupError


@dataclass(slots=True)
class Costs:
    depth: int = 0
    steps: int = 0  # the parser walks its open elements for most tags, and a tag's attributes for each of them
    elements: int = 0  # with comments, and the copies of formatting that was left open
    attributes: int = 0
    widest: int = 0  # attributes of one tag
    names: int = 0  # of tags and attributes; the parser's table of them does not grow
    copied: int = 0  # bytes of reopened tags, and of texts that are added to again and again


LIMITS = Costs(
    depth=20_000, steps=200_000_000, elements=200_000, attributes=600_000, widest=2000, names=20_000, copied=200_000_000
)
_PROBLEMS = {
    "depth": "tags are nested too deeply: more than {:,} levels",
    "steps": "tags are nested too deeply or too entangled: parsing would take more than {:,} steps",
    "elements": "markup makes more than {:,} elements",
    "attributes": "markup makes more than {:,} attributes",
    "widest": "markup has a tag with more than {:,} attributes",
    "names": "tags and attributes have more than {:,} different names",
    "copied": "misplaced tags would make the parser copy more than {:,} bytes",
}


def check(costs: Costs, scale: float) -> None:
    for field in fields(Costs):
        if getattr(costs, field.name) > (limit := int(getattr(LIMITS, field.name) * scale)):
            raise MarkupError(f"the page's {_PROBLEMS[field.name].format(limit)}. A larger max_size raises this limit")
