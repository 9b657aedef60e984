"""An invented site whose pages a script draws."""

import json

from support.paper import Report, as_html, page, paragraphs, story, words
from support.web import Answer

SHELL = page('<noscript>Enable JavaScript.</noscript><div id="root"></div><script src="/app.js"></script>', title="App")
_SCRIPT = """
fetch("/api" + (location.hash.replace(/^#!?/, "") || location.pathname)).then(reply => reply.json()).then(page => {
  document.title = page.title;
  document.getElementById("root").innerHTML = page.html;
});"""


class App:
    """`listing` and `stories` say which of its pages are shells. `prefix` stands before each link, as "#" may."""

    def __init__(self, host, reports=3, listing=True, stories=True, prefix=""):
        self.host, self.url, self.reports = host, host.url + "/", []
        self.listing, self.stories, self.prefix, self.shell = listing, stories, prefix, SHELL
        host.otherwise = self._answer
        self.publish(reports)

    def publish(self, count, path="/news/{number}"):
        for number in range(50000 + len(self.reports), 50000 + len(self.reports) + count):
            title = f"Report {number} on the {words(number, 4)}"
            self.reports.append(Report(path.format(number=number), title, paragraphs(title)))

    @property
    def bodies(self):
        return {report.title: report.body for report in self.reports}

    @property
    def rendered(self):
        """The paths that a script has asked the data of."""
        return [path.removeprefix("/api") for path in self.host.paths if path.startswith("/api")]

    def teasers(self):
        return "".join(f'<h2><a href="{self.prefix}{each.path}">{each.title}</a></h2>' for each in self.reports)

    def _answer(self, asked):
        path, report = asked.path.removeprefix("/api"), None
        if path == "/app.js":
            return Answer(_SCRIPT, headers={"Content-Type": "text/javascript"})
        if path != "/" and not (report := next((each for each in self.reports if each.path == path), None)):
            return Answer("No", 404)
        if path != asked.path:
            html = (
                f"<article><h1>{report.title}</h1>{as_html(report.paragraphs)}</article>" if report else self.teasers()
            )
            data = {"title": report.title if report else "App", "html": html}
            return Answer(json.dumps(data), headers={"Content-Type": "application/json"})
        if not (self.stories if report else self.listing):
            return story(title=report.title, body=as_html(report.paragraphs)) if report else page(self.teasers())
        if asked.headers.get("if-none-match") == '"shell"':
            return Answer(status=304, headers={"Content-Length": None})
        return Answer(self.shell, headers={"ETag": '"shell"'})
