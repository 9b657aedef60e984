import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat.extraction.page.pictures._captions import legend_of
from newsbeat.extraction.page.pictures._sources import widest

from support.paper import as_html, paragraphs, story
from support.reading import read

TEXT = paragraphs("pictures", 6)
SITE, CAPTION = "https://gazette.example", "Wren Quill boards the ferry."
BLANK = "data:image/gif;base64,R0lGODlhAQABAAAAACw="
FOLDER = "/pictures/of/the/year/in/which/the/ferry/came/back"
SIZES = f"{FOLDER}/w_320,q_80/boat.jpg 320w, /boat.jpg 1280w,{FOLDER}/w_640,q_80/boat.jpg 640w"


def pictures(html="", **parts):
    images = read(story(body=as_html(TEXT[:3]) + html + as_html(TEXT[3:]), **parts)).images
    return [(each["url"].removeprefix(SITE), each["caption"], each["credit"]) for each in images]


def stated(image):
    return f'<script type="application/ld+json">{json.dumps({"@type": "NewsArticle", "image": image})}</script>'


@pytest.mark.parametrize(
    "html",
    [
        '<img src="/boat.jpg" alt="A boat">',
        '<p><a href="/boat-large.jpg"><img src="/boat.jpg" class="img-share"></a></p>',
        f'<img src="{BLANK}" data-src="/boat.jpg" width="1" height="1">',
        '<img src="/theme/wait.png" data-lazy-src="/boat.jpg">',
        '<img src="/leer.gif" data-retina="/boat.jpg">',
        f'<img src="{BLANK}" data-srcset="{SIZES}">',
        f'<img srcset="{SIZES}" width="16" height="9">',
        f'<img src="/boat.jpg?w=40" srcset="{SIZES}">',
        f'<picture><!-- IE --><source srcset="{SIZES}"><img src="/img/placeholder.png"></picture>',
        f'<img src="{BLANK}"><noscript><img src="/boat.jpg"></noscript>',
        '<img src="/blurred.jpg"><noscript><img src="/boat.jpg"></noscript>',
        '<img src="/boat.jpg"><img src="/boat-300x200.jpg">',
        '<amp-img src="/boat.jpg"></amp-img>',
    ],
)
def test_a_picture_s_address_is_found_however_it_loads(html):
    assert pictures(html) == [("/boat.jpg", None, None)]


IMG = '<img src="/boat.jpg">'


@pytest.mark.parametrize(
    "html",
    [
        f"<figure>{IMG}<figcaption>{CAPTION} <cite>Osk Tarn</cite></figcaption></figure>",
        f'<figure>{IMG}<figcaption><span class="sr-only">Caption</span>{CAPTION}'
        '<span class="photo-credit">© Osk Tarn</span><button>More</button></figcaption></figure>',
        f"<figure><picture>{IMG}<figcaption>{CAPTION} (Photo: Osk Tarn)</figcaption></picture></figure>",
        f"<figure>{IMG}<figcaption>{CAPTION}</figcaption><footer>Osk Tarn</footer></figure>",
        f'<div class="wp-caption">{IMG}<p class="wp-caption-text">{CAPTION} Photograph by Osk Tarn</p></div>',
        f'<div><figure>{IMG}<figcaption>{CAPTION}</figcaption></figure>'
        '<div class="image-copyright">Osk Tarn</div></div>',
        f'<p>{IMG}</p><div class="caption">{CAPTION}</div><div class="credit">Foto: Osk Tarn</div>',
        f'<div class="photo"><a href="/gallery/7">{IMG}</a><div>{CAPTION} © Osk Tarn</div></div>',
        f'<aside><figure>{IMG}<figcaption>{CAPTION} | Bild: Osk Tarn</figcaption></figure></aside>',
        f'<img src="/boat.jpg" data-caption="{CAPTION}" data-credit="Osk Tarn">',
    ],
)  # fmt: skip
def test_a_caption_and_a_credit_are_read_from_the_usual_markup(html):
    assert pictures(html) == [("/boat.jpg", CAPTION, "Osk Tarn")]


@pytest.mark.parametrize(
    ("text", "caption", "credit"),
    [
        ("The quay at dawn. (AP Photo/Osk Tarn)", "The quay at dawn.", "AP Photo/Osk Tarn"),
        ("The quay at dawn. Osk Tarn/Getty Images", "The quay at dawn.", "Osk Tarn/Getty Images"),
        ("3/12 The quay at dawn. Photograph: Osk Tarn", "The quay at dawn.", "Osk Tarn"),
        ("Паром у причала. Фото: Оск Тарн", "Паром у причала.", "Оск Тарн"),
        ("항구의 여객선. [사진=한서윤]", "항구의 여객선.", "한서윤"),
        ("港のフェリー＝ロイター", "港のフェリー", "ロイター"),
        ("Foto: Osk Tarn", None, "Osk Tarn"),
        ("Wren Quill (left) and Osk Tarn (right)", "Wren Quill (left) and Osk Tarn (right)", None),
        ("The wreck, seen in a photo by a witness.", "The wreck, seen in a photo by a witness.", None),
        (
            "The vote is over. Quill spoke to Reuters on the quay",
            "The vote is over. Quill spoke to Reuters on the quay",
            None,
        ),
    ],
)
def test_a_credit_is_parted_from_its_caption(text, caption, credit):
    assert legend_of(text) == (caption, credit)


@pytest.mark.parametrize(
    "html",
    [
        '<img src="/n.gif" width="1" height="1">',
        '<img src="/wren.jpg" class="avatar">',
        '<img src="/wren.jpg" width="96" height="96">',
        '<img src="/static/share-icon.png">',
        '<div class="author-box"><img src="/wren.jpg"><span class="caption">Wren Quill</span></div>',
        '<div class="related"><figure><img src="/b.jpg"><figcaption>Photo: Osk</figcaption></figure>'
        '<a href="/b">Fares rise</a></div>',
        '<a href="/news/2"><figure><img src="/b.jpg"><figcaption>Fares rise again in May</figcaption></figure></a>',
        '<div><a href="/news/2"><img src="/b.jpg"></a><h3><a href="/news/2">Fares rise again</a></h3></div>',
        '<div class="advert"><img src="/sale.jpg"></div>',
    ],
)  # fmt: skip
def test_what_is_not_the_story_s_picture_is_left_out(html):
    assert pictures(html, after='<div><img src="/elsewhere.jpg"></div>') == []


def test_the_lead_picture_and_a_gallery_come_in_their_order():
    slides = "".join(
        f'<li><img src="/{n}.jpg"><span class="count">{n}/2</span><p>Slide {n} of the trip.</p></li>' for n in (1, 2)
    )
    lead = f'<figure class="teaser-image">{IMG}<figcaption>{CAPTION}</figcaption></figure>'
    found = pictures(f'<div class="gallery"><ul>{slides}</ul></div>', top=lead, head=stated("/crop.jpg"))
    assert found == [("/boat.jpg", CAPTION, None), *((f"/{n}.jpg", f"Slide {n} of the trip.", None) for n in (1, 2))]


def test_pictures_in_different_folders_may_have_one_name():
    paths = [f"/{number}/landscape-large.jpg" for number in (4810021, 4810022)]
    head = f'<meta property="og:image" content="/social{paths[1]}">'
    assert [each[0] for each in pictures("".join(f'<img src="{it}">' for it in paths), head=head)] == paths


def test_without_metadata_the_main_picture_is_the_story_s_first():
    article = read(story(body='<div class="author"><img src="/wren.jpg"></div>' + as_html(TEXT) + IMG))
    assert (article.image, article.sources["image"]) == (f"{SITE}/boat.jpg", "page")


def test_pictures_may_share_a_caption():
    both = f'<figure>{IMG}<img src="/quay.jpg"><figcaption>{CAPTION}</figcaption></figure>'
    assert pictures(both) == [("/boat.jpg", CAPTION, None), ("/quay.jpg", CAPTION, None)]


def test_the_metadata_gives_the_lead_picture_or_what_a_shown_one_lacks():
    item = {"@type": "ImageObject", "url": "/boat-1200x630.jpg", "caption": CAPTION, "creator": {"name": "Osk Tarn"}}
    head = stated([item, item | {"url": "/square.jpg"}])
    assert pictures(IMG, head=head) == [("/boat.jpg", CAPTION, "Osk Tarn")]
    assert pictures('<img src="/q.jpg">', head=head) == [(item["url"], CAPTION, "Osk Tarn"), ("/q.jpg", None, None)]
    assert pictures(head='<meta property="og:image" content="/gazette-logo.png">') == []


@given(
    st.lists(
        st.tuples(st.from_regex(r"/[a-z,_]{0,9}\.jpg", fullmatch=True), st.integers(1, 5000)), min_size=1, max_size=9
    ),
    st.sampled_from([",", ", ", " ,\n"]),
)
def test_the_widest_of_a_set_is_chosen(sizes, comma):
    assert widest(comma.join(f"{url} {width}w" for url, width in sizes)) == max(sizes, key=lambda each: each[1])[0]


@pytest.mark.parametrize(
    ("line", "legend"),
    [
        ('<p style="text-align: center">渡轮复航。新华社记者 王明 摄</p>', ("渡轮复航。", "新华社记者 王明 摄")),
        ("<p>▲ 여객선 모습. 사진=연합뉴스</p>", ("여객선 모습.", "연합뉴스")),
        ('<p align="center">العبّارة في الميناء (رويترز)</p>', ("العبّارة في الميناء", "رويترز")),
        (f"<p>{CAPTION} Photo: Tam Orrel</p>", (CAPTION, "Tam Orrel")),
        ('<p align="center"><b>A subheading</b></p>', (None, None)),
        ("<p>She said: we sail on Monday.</p>", (None, None)),
    ],
)
def test_an_unnamed_line_under_a_picture_needs_a_sign_to_be_its_caption(line, legend):
    assert pictures(f'<p><img src="/boat.jpg"></p>{line}') == [("/boat.jpg", *legend)]


def test_figures_within_a_caption_are_no_part_of_it():
    nest = "".join(f'<figure><img src="/{n}.jpg"><figcaption>Boat {n}' for n in range(300))
    assert not any("Boat 1 Boat 2" in (caption or "") for _, caption, _ in pictures(nest))
