"""Writes the words that dates are made of, from the Unicode CLDR as Babel ships it.

python tools/date_words.py
"""

import json
from pathlib import Path
from typing import Any

from babel import Locale

from newsbeat.extraction.dates._days import fold, relative_key

TARGET = Path(__file__).resolve().parents[1] / "src/newsbeat/extraction/dates/words.json"
# Where two languages give a word different meanings and the page names neither, the earlier one wins.
LOCALES = """en de fr es pt it nl ru uk pl cs sk sv da nb fi is et lv lt hu ro bg el tr sr sr_Latn sl hr bs mk sq be ca
    gl eu ga cy af sw id ms fil az kk uz hy ka he ar ar_SY ar_MA ar_DZ fa ur hi bn mr gu ta te ml kn ne th vi zh zh_Hant
    ja ko de_AT en_GB es_MX pt_PT fr_CA""".split()
UNITS = ("second", "minute", "hour", "day", "week")


def months(locale: Locale) -> dict[str, int]:
    return {
        fold(name): number
        for context in ("format", "stand-alone")
        for width in ("wide", "abbreviated")
        for number, name in locale.months[context][width].items()
        if not any(map(str.isdigit, name))
    }


def ago(locale: Locale) -> dict[str, str]:
    fields = locale._data["date_fields"]
    return {
        relative_key(pattern.replace("{0}", "#")): unit
        for unit in UNITS
        for width in ("", "-short")
        for pattern in fields.get(unit + width, {}).get("past", {}).values()
        if "{0}" in pattern and not pattern.startswith("-")
    }


def main() -> None:
    words: dict[str, Any] = {"months": {}, "ago": {}}
    for locale in map(Locale.parse, LOCALES):
        words["months"].setdefault(locale.language, {}).update(months(locale))
        words["ago"] = ago(locale) | words["ago"]
    lines = [f"{json.dumps(name)}: {json.dumps(table, ensure_ascii=False)}" for name, table in words["months"].items()]
    phrases = {unit: sorted(key for key, its in words["ago"].items() if its == unit) for unit in UNITS}
    units = [f'"{unit}": {json.dumps(keys, ensure_ascii=False)}' for unit, keys in phrases.items()]
    join = ",\n".join
    TARGET.write_text(f'{{"months": {{\n{join(lines)}\n}}, "ago": {{\n{join(units)}\n}}}}\n', encoding="utf-8")


if __name__ == "__main__":
    main()
