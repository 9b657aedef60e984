from support.pdfs import release
from support.warcs import HOST, paragraphs, response, title


async def test_pdfs_are_stories_in_an_archive_and_in_a_folder(importer):
    def served(name, body):
        return response(f"{HOST}/files/{name}.pdf", body, Content_Type="application/octet-stream")

    records = [
        served("release-7", release(title(0), paragraphs(0))),
        served("advertising-rates", release("Advertising rates", paragraphs(1))),
        served("release-8", release(title(2), paragraphs(2))[:300]),
    ]
    assert await importer(b"".join(records)) == {"new": 1, "standing_page": 1, "pdf_damaged": 1}
    assert await importer(importer.file(release(title(3), paragraphs(3)), "pdfs/Release.pdf").parent) == {"new": 1}
    assert [each.title for each in importer.articles] == [title(0), title(3)]
    assert importer.texts == [paragraphs(0), paragraphs(3)]
