import json

from support.paper import page, paragraphs
from support.pdfs import PICTURE, pdf, release, served

TITLE, TEXT = "Ferry fares rise again in May", paragraphs("commands", 3)


def test_extract_reads_a_saved_pdf_and_names_what_is_wrong_with_another(newsbeat, tmp_path):
    (tmp_path / "a.pdf").write_bytes(release(TITLE, TEXT))
    (tmp_path / "scan.pdf").write_bytes(pdf([PICTURE]))
    assert json.loads(newsbeat("extract", tmp_path / "a.pdf", "--json").stdout)["body"] == "\n\n".join(TEXT)
    assert "scan" in newsbeat("extract", tmp_path / "scan.pdf", status=1).stderr


def test_a_collected_pdf_is_shown_explained_and_read_again_without_a_request(newsbeat, host):
    links = f'<li><a href="/a.pdf">{TITLE}</a><li><a href="/scan.pdf">Harbour board delays its vote</a>'
    host.pages |= {"/": page(links), "/a.pdf": served(release(TITLE, TEXT)), "/scan.pdf": served(pdf([PICTURE]))}
    newsbeat("collect", host.url)
    (record,), asked = newsbeat.export(), len(host.paths)
    newsbeat("reextract")
    assert newsbeat.export() == [record] and TEXT[0] in newsbeat("show", record["id"], "--html").stdout
    why = json.loads(newsbeat("why", host.url + "/scan.pdf", "--json").stdout)
    assert (why["outcome"], why["reason"], len(host.paths)) == ("dropped", "pdf_scanned", asked)
    host.pages["/news/1"] = page(f'<h1>{TITLE}</h1><a href="/a.pdf">Download</a>', title=TITLE)
    for path in ("/a.pdf", "/news/1"):
        assert json.loads(newsbeat("extract", host.url + path, "--json").stdout)["body"] == record["body"]
