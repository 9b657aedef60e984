"""What a page's meta tags ask of those who copy it."""

from newsbeat.extraction._metadata import Metadata
from newsbeat.records import RESERVATIONS


def stated_in(meta: Metadata) -> dict[str, bool]:
    """By the names of RESERVATIONS. Only mining can be expressly allowed."""
    words = " ".join([*meta.all("robots"), *meta.all("newsbeat")]).lower().replace(",", " ").replace(";", " ").split()
    stated = {name: True for name in RESERVATIONS if name in words and name != "tdm"}
    if (mining := meta.get("tdm-reservation")) in ("0", "1"):
        stated["tdm"] = mining == "1"
    return stated
