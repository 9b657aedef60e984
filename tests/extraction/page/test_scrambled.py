import random
import re
from string import ascii_lowercase

import pytest

from newsbeat import extract

from support.paper import as_html, story

ENGLISH = [
    "The ferry to the outer islands will sail again from Monday, after a winter in which the people who live there "
    "had to rely on a fishing boat for their post, their food and their journeys to the doctor.",
    "The council said that the repairs to the landing stage had cost more than it expected, and that the fares would "
    "have to rise in the summer if the government did not agree to pay for some of the work.",
    "People on the islands told this newspaper that they were glad to have the service back, but that they had heard "
    "such promises before and would believe this one when they saw the boat at the landing stage.",
    "The company that runs the ferry has hired four more sailors and says that there will be two crossings each day "
    "until the autumn, when the council is to decide whether the contract should be renewed.",
    "A spokeswoman for the government said that ministers were looking at the request from the council, and that they "
    "would give their answer before the summer, as they had promised the people of the islands.",
]
GERMAN = [
    "Die Fähre zu den äußeren Inseln soll von Montag an wieder fahren, nachdem die Bewohner einen ganzen Winter lang "
    "für die Post und für den Weg zum Arzt auf einen Fischkutter angewiesen waren, der nicht immer kam.",
    "Die Gemeinde teilte mit, dass die Arbeiten an dem Anleger teurer geworden seien als erwartet und dass die Preise "
    "für die Fähre im Sommer steigen müssten, wenn das Land nicht einen Teil der Kosten trage.",
    "Die Bewohner der Inseln sagten dieser Zeitung, sie seien froh über die Nachricht, hätten aber schon einen ganzen "
    "Winter lang solche Versprechen gehört und wollten erst die Fähre am Anleger sehen.",
]
RUSSIAN = [
    "Паром на дальние острова снова начнёт ходить с понедельника, после того как всю зиму жители получали почту и "
    "продукты с рыбацкой лодкой, которая приходила далеко не каждый день и не в любую погоду.",
    "В администрации сообщили, что ремонт причала обошёлся дороже, чем ожидалось, и что летом билеты подорожают, "
    "если правительство области не согласится оплатить хотя бы часть выполненных работ.",
    "Жители островов рассказали нашей газете, что рады возвращению парома, однако подобные обещания они слышали и "
    "раньше, поэтому поверят только тогда, когда сами увидят судно у нового причала.",
]
FOREIGN = {
    "German": GERMAN,
    "Russian": RUSSIAN,
    "Polish": ["Prom na wyspy zewnętrzne wznowi rejsy w poniedziałek, po zimie, w czasie której mieszkańcy byli zdani "
               "na kuter rybacki.", "Urzędnicy przyznają, że remont przystani kosztował więcej, niż przewidywano."],
    "Welsh": ["Bydd y fferi i'r ynysoedd pellaf yn hwylio eto ddydd Llun, wedi gaeaf hir pan fu'r trigolion yn dibynnu "
              "ar gwch pysgota.", "Dywedodd y cyngor fod y gwaith trwsio wedi costio mwy na'r disgwyl eleni."],
    "Finnish": ["Ulkosaariston yhteysalus aloittaa liikennöinnin maanantaina pitkän talven jälkeen, kertoo kunta "
                "tiedotteessaan.", "Laiturin korjaaminen maksoi odotettua enemmän, joten lippujen hinnat nousevat."],
    "Chinese": ["开往外岛的渡轮将于星期一恢复航行，整个冬天岛上居民只能依靠一艘渔船运送邮件和食品。" * 2,
                "议会表示码头的维修费用超出预期，如果政府不同意承担部分费用，夏季票价将会上涨。" * 2],
    "code": ["for (ix = 0; ix &lt; buf.len; ++ix) { crc = tbl[(crc ^ buf.ptr[ix]) &amp; 0xff] ^ (crc &gt;&gt; 8); }",
             "sha256 9f86d081884c7d659a2feaa0c55ad015 a3bf4f1b2b0b822cd15d6c15b0f00a08 pkg-x86_64.tar.xz.sig"],
    "results": ["Kvql 3 Brzynsk 1; Fjyk 0 Wxlm 0; Zdzym 2 Pwllgwyn 2; Krk 1 Vrbnik 4; Trst 0 Plzn 1; Brno 2 Zlin 2.",
                "1. J. Przybysz 2:04.11, 2. K. Nkemdirim 2:04.52, 3. V. Hrdlicka 2:05.07, 4. Q. Xhaferi 2:06.40."],
}  # fmt: skip


def shifted(by):
    table = str.maketrans(ascii_lowercase, ascii_lowercase[by:] + ascii_lowercase[:by])
    return lambda text, _: text.translate(table)


def next_code_point(text, _):
    return "".join(chr(ord(each) + 1) if each.isalpha() else each for each in text)


def rot47(text, _):
    turned = "".join(chr(33 + (ord(each) + 14) % 94) if "!" <= each <= "~" else each for each in text)
    return turned.replace("&", "&amp;").replace("<", "&lt;")


def shuffled(text, chance):
    return re.sub(r"\w+", lambda word: "".join(chance.sample(word[0], len(word[0]))), text)


def drawn(text, chance):
    return re.sub("[a-z]", lambda _: chance.choice(ascii_lowercase), text)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("scramble", [shifted(1), shifted(3), shifted(13), next_code_point, rot47, shuffled, drawn])
def test_scrambled_paragraphs_are_left_out(scramble, seed):
    chance, clear = random.Random(seed), 1 + seed % 2
    rest = f"<h2>{scramble('What the council says', chance)}</h2>"
    rest += as_html(scramble(text, chance) for text in ENGLISH[clear:])
    article = extract(story(body=as_html(ENGLISH[:clear]) + rest))
    assert (article.body.split("\n\n"), article.paywalled, article.partial) == (ENGLISH[:clear], True, True)


@pytest.mark.parametrize(("texts", "scramble"), [(GERMAN, shuffled), (GERMAN, shifted(1)), (RUSSIAN, next_code_point)])
def test_they_are_known_in_any_alphabet(texts, scramble):
    chance = random.Random(1)
    body = as_html([texts[0], *(scramble(text, chance) for text in texts[1:])])
    assert extract(story(body=body, title=texts[0][:40])).body == texts[0]


def test_a_text_that_is_scrambled_from_its_first_word_is_known_by_the_description():
    head = f'<meta name="description" content="{ENGLISH[0]}">'
    assert extract(story(head=head, body=as_html(shifted(1)(text, None) for text in ENGLISH[1:]))).body is None


def test_blurred_filler_is_left_out_and_blurred_text_is_not():
    filler = [
        "Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor incididunt ut labore.",
        "Duis aute irure dolor in reprehenderit in voluptate velit esse cillum dolore eu fugiat nulla pariatur.",
    ]
    for rest, kept in ((filler, []), (ENGLISH[2:], ENGLISH[2:])):
        body = as_html(ENGLISH[:2]) + "".join(f'<p class="blurred">{text}</p>' for text in rest)
        assert extract(story(body=body)).body.split("\n\n") == ENGLISH[:2] + kept


@pytest.mark.parametrize("name", FOREIGN)
@pytest.mark.parametrize("opening", [ENGLISH[:2], GERMAN[:1], RUSSIAN[:1]], ids=["English", "German", "Russian"])
def test_text_that_is_merely_unlike_the_opening_is_kept(opening, name):
    texts = opening + [text for text in FOREIGN[name] if text not in opening]
    article = extract(story(body=as_html(texts)))
    assert (len(article.body.split("\n\n")), article.paywalled) == (len(texts), False)


def test_a_cipher_that_a_story_quotes_is_kept():
    quoted = [shifted(3)(text, None) for text in ENGLISH[1:3]]
    body = f"<p>{ENGLISH[0]}</p><blockquote>{as_html(quoted)}</blockquote>{as_html(ENGLISH[3:])}"
    assert extract(story(body=body)).body.split("\n\n") == [ENGLISH[0], *quoted, *ENGLISH[3:]]
