"""The words that say what a date is: that of publication, of an update, or of the day on which the page is read."""

import re

FROM_UPDATE = "modified"  # the source of `published` where a page shows no date but an update's

_UPDATED = re.compile(
    r"updat(?!es\b)|modif|edited|revised|aktualis|aktualiz|geändert|mise?s? à jour|actualiz|atualiz|aggiorn|bijgewerkt|"
    r"gewijzigd|frissít|ενημερώθηκε|עודכן|cập nhật|diperbarui|ažuriran|अपडेट|আপডেট|bearbeitet|\bmaj ?:|\bmaj le|"
    r"oppdat|uppdat|opdat|päivit|güncel|обновл|оновл|изменен|更新|修改|수정|تحديث|به.?روز ?(?:رسانی|شده)|อัปเดต",
).search
_PUBLISHED = re.compile(
    r"publi(?!c\b)|posted|created|(?<!\w )dat(?:e|um) ?:|"
    r"veröffentl|erstellt|erschienen|pubblicat|geplaatst|julkaistu|"
    r"yayı[nm]|diterbitkan|objavljen|közzé|δημοσ[ιί]ε|опубл[иі]к|פורסם|نشر|انتشار|प्रकाशित|প্রকাশ|เผยแพร่|"
    r"发布|發[布佈]|发表|公開|掲載|配信|입력|등록",
    re.I,
).search
_TODAY = re.compile(r"today is|today.s date|heute ist|hoy es|hoje é|oggi è|сегодня\W*$|©|copyright", re.I).search


def has_an_update(text: str) -> bool:
    return bool(_UPDATED(text.lower()))


def is_update(lead: str) -> bool:
    """Whether the words before a date make it an update's."""
    lead = lead.lower()
    if (said := _UPDATED(lead)) is None:
        return False
    return not _PUBLISHED(lead, said.end()) and not _PUBLISHED(lead[: said.start()][-12:])


def is_publication(lead: str) -> bool:
    return bool(_PUBLISHED(lead))


def is_label(line: str) -> bool:
    """Whether a short line announces a date."""
    return has_an_update(line) or is_publication(line)


def is_today(lead: str) -> bool:
    return bool(_TODAY(lead))
