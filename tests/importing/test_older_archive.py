import pytest

from support.clock import START
from support.first_release import first_release, halved, shadowed, streamed
from support.paper import page, paragraphs
from support.warcs import response

TEXT = paragraphs("older", 10)


@pytest.mark.parametrize("shift", [-1, 1], ids=["earlier", "later"])
@pytest.mark.parametrize("design", [streamed, shadowed, halved])
async def test_a_capture_that_only_today_s_slimmer_reads_whole_is_no_revision(importer, host, one_round, design, shift):
    host.pages |= {"/": page('<a href="/news/55501">Ferry</a>'), "/news/55501": design(TEXT)}
    with first_release():
        await one_round(host.url + "/")
    importer.site("daily", host.url + "/")
    captured = START.replace(year=START.year + min(shift, 0), month=START.month + max(shift, 0))
    outcomes = await importer(response(host.url + "/news/55501", design(TEXT).encode(), captured))
    assert outcomes == {"completed" if shift > 0 else "unchanged": 1}
    assert [each.revision for each in importer.articles] == [1]
