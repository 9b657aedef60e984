from support.paper import page, story


def with_sections(paper, names):
    paper.front_extra = "<nav>" + "".join(f'<a href="/{name}">More</a>' for name in names) + "</nav>"
    for name in [*names, "category/sport/"]:
        paper.host.pages[f"/{name}"] = page(f'<a href="{paper.reports[0].path}">Report</a>')


def put_on_section(paper, name, number):
    paper.host.pages[f"/{name}"] = page(f'<a href="/news/{number}">Brief</a>')
    paper.host.pages[f"/news/{number}"] = story("<p>3 March 2026, 09:30</p>", title=f"Brief number {number} of the day")


async def test_a_productive_section_is_read_every_round_and_a_barren_one_ever_less(new_paper, one_round, stored):
    paper = new_paper(1)
    with_sections(paper, ["arts", "weather"])
    for number in range(20):
        if number % 4 == 0:
            put_on_section(paper, "arts", 55500 + number)
        await one_round(paper.url)
    assert len(stored()) == 6 and paper.host.paths.count("/arts") == 20 and paper.host.paths.count("/weather") == 4


async def test_a_barren_section_that_comes_to_life_is_noticed(new_paper, one_round, stored, clock):
    paper = new_paper(1)
    with_sections(paper, ["arts"])
    for _ in range(10):
        await one_round(paper.url)
    put_on_section(paper, "arts", 55501)
    clock.seconds += 25 * 3600
    await one_round(paper.url)
    assert "/news/55501" in stored()


async def test_many_sections_are_explored_a_few_in_each_round(new_paper, one_round):
    paper, names, asked = new_paper(1), [f"desk-{letter}" for letter in "abcdefghijklmno"], []
    with_sections(paper, names)
    for _ in range(4):
        before = len(paper.host.asked)
        await one_round(paper.url)
        asked.append(len(paper.host.asked) - before)
    assert asked == [14, 4, 4, 4] and {f"/{name}" for name in names} <= set(paper.host.paths)


async def test_after_a_gap_barren_sections_are_read_too(new_paper, one_round, stored):
    paper = new_paper(1)
    with_sections(paper, ["arts"])
    await one_round(paper.url)
    paper.publish(2)
    del paper.reports[0]
    put_on_section(paper, "arts", 55501)
    await one_round(paper.url)
    assert "/news/55501" in stored()


async def test_tags_authors_and_calendars_are_no_sections(new_paper, one_round):
    paper, names = new_paper(1), ["tag/ferries", "author/wren", "2026/03/", "archive?year=2019"]
    with_sections(paper, names)
    await one_round(paper.url)
    assert not {f"/{name}" for name in names} & set(paper.host.paths)


async def test_a_section_as_the_start_does_not_lead_to_the_rest_of_the_site(host, one_round):
    host.pages["/sport/"] = page('<a href="/arts/">Arts</a><a href="/sport/golf/">Golf</a><a href="/n/55501">Cup</a>')
    await one_round(host.url + "/sport/")
    assert "/sport/golf/" in host.paths and "/arts/" not in host.paths
