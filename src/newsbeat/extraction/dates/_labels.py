"""The words that say what a date is: that of publication, of an update, or of the day on which the page is read."""

import re

_UPDATE_WORDS = (
    "modif|edited|revised|aktualis|aktualiz|geändert|actualiz|atualiz|aggiorn|bijgewerkt|gewijzigd|frissít|ενημερώθηκε|"
    "עודכן|cập nhật|diperbarui|ažuriran|अपडेट|আপডেট|bearbeitet|oppdat|uppdat|opdat|päivit|güncel|обновл|оновл|изменен|"
    "更新|修改|수정|تحديث|อัปเดต"
)
# Those that need their context, each under a part that it always has.
_UPDATE_PHRASES = {
    "updat": r"updat(?!es\b)",
    "à jour": "mise?s? à jour",
    "maj": r"\bmaj(?: ?:| le)",
    "روز": "به.?روز ?(?:رسانی|شده)",
}
_UPDATE_STEMS = (*_UPDATE_PHRASES, *_UPDATE_WORDS.split("|"))
_UPDATED = re.compile("|".join([*_UPDATE_PHRASES.values(), _UPDATE_WORDS])).search
_SHORT = 60  # characters; in a longer text it is quicker to look for each stem first
_PUBLISHED = re.compile(
    r"publi(?!c\b)|posted|created|(?<!\w )dat(?:e|um) ?:|"
    r"veröffentl|erstellt|erschienen|pubblicat|geplaatst|julkaistu|"
    r"yayı[nm]|diterbitkan|objavljen|közzé|δημοσ[ιί]ε|опубл[иі]к|פורסם|نشر|انتشار|प्रकाशित|প্রকাশ|เผยแพร่|"
    r"发布|發[布佈]|发表|公開|掲載|配信|입력|등록",
    re.I,
).search
_TODAY = re.compile(r"today is|today.s date|heute ist|hoy es|hoje é|oggi è|сегодня\W*$|©|copyright", re.I).search


def has_an_update(text: str) -> bool:
    lower = text.lower()
    return (len(lower) <= _SHORT or any(map(lower.__contains__, _UPDATE_STEMS))) and _UPDATED(lower) is not None


def is_update(lead: str) -> bool:
    """Whether the words before a date make it an update's."""
    if not lead or (said := _UPDATED(lead := lead.lower())) is None:
        return False
    return not _PUBLISHED(lead, said.end()) and not _PUBLISHED(lead[: said.start()][-12:])


def is_publication(lead: str) -> bool:
    return bool(lead and _PUBLISHED(lead))


def says_published(lead: str) -> bool:
    """As `is_publication`, but for a mere "Date:", which a masthead may have too."""
    return (said := _PUBLISHED(lead)) is not None and not said[0].endswith(":")


def is_label(line: str) -> bool:
    """Whether a short line announces a date."""
    return has_an_update(line) or is_publication(line)


def is_today(lead: str) -> bool:
    return bool(lead and _TODAY(lead))
