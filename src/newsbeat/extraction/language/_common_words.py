"""Confirms a widespread language by its commonest words, which spares most pages the detector."""

# Each list leaves out what is as common in a neighbour, such as Galician beside Spanish or Ukrainian beside Russian.
_COMMON_WORDS = {
    language: frozenset(words.split())
    for language, words in {
        "en": "the and of that with this from you your are have has been which will it its not they their said who "
        "or can but were would when what more about",
        "de": "und das nicht mit sich ein eine einen einem einer auf für ist von dem auch zu im wird sind werden nach "
        "bei aus wie oder über zum zur dass wir ich sie",
        "fr": "et est dans une pour sur avec du au aux à été sont cette ont mais ce ses leur nous vous elle",
        "es": "y el los las con fue sus su pero también muy hay según sin cuando más año años",
        "pt": "não uma com em são também já muito pelo pela foi ao à é dos das às ou",
        "it": "che di della delle degli dei non sono gli nel nella alla è anche più ha hanno dal dalla sul",
        "nl": "het een niet zijn voor wordt werd ook op aan bij naar heeft hebben hij uit",
        "pl": "się jest że oraz przez w dla który która które był była będzie już tylko może",
        "ru": "что это как был была были будет из его их также после с к уже когда который которые она они",
        "tr": "ve bir için ile olarak olan daha çok sonra gibi değil ise",
        "ar": "في إلى على التي الذي أن هذا هذه عن خلال كان",
    }.items()
}
_SAMPLE = 200  # characters
_LEAST = 2  # different words in a sample


def is_plainly_in(language: str, text: str) -> bool:
    """Whether two thirds of the text have such words. If not, the text may still be in that language."""
    words, step = _COMMON_WORDS.get(language), len(text) // 3
    if words is None:
        return False
    size = min(step, _SAMPLE)

    def has_them(third: int) -> bool:
        start = third * step + (step - size) // 2
        return len(words.intersection(text[start : start + size].split()[1:-1])) >= _LEAST

    return (has_them(2) or has_them(1)) if has_them(0) else (has_them(2) and has_them(1))
