"""Writes the codes of languages and each country's main one, from the Unicode CLDR as Babel ships it.

python tools/language_codes.py
"""

import json
from collections import defaultdict
from pathlib import Path

from babel import Locale
from babel.core import get_global

TARGET = Path(__file__).parents[1] / "src/newsbeat/extraction/language/codes.json"
NO_LANGUAGE = {"und", "mul", "mis", "zxx"}
OWN = {"fil": "tl", "tgl": "tl"}  # the CLDR prefers "fil" to the ISO 639-1 code


def grouped(languages: dict[str, str]) -> dict[str, str]:
    codes = defaultdict(list)
    for code, language in sorted(languages.items()):
        codes[language].append(code)
    return {language: " ".join(codes[language]) for language in sorted(codes)}


def main() -> None:
    english, aliases = Locale("en"), get_global("language_aliases")
    known = {code for code in english.languages if len(code) <= 3} - NO_LANGUAGE | {"cnr"}
    shorter = {code: other for code, other in aliases.items() if len(code) <= 3 and len(other) == 2} | OWN
    likely = get_global("likely_subtags")
    spoken = {
        country.lower(): likely.get(f"und_{country}", "en").partition("_")[0]
        for country in english.territories
        if country.isalpha()
    }
    table = {
        "known": " ".join(sorted(known)),
        "languages": grouped({code: other for code, other in shorter.items() if len(code) == 3 or code not in known}),
        "countries": grouped({country: OWN.get(language, language) for country, language in spoken.items()}),
    }
    TARGET.write_text(json.dumps(table, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
