"""The dashboard in a real browser."""

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]

# Gives each text whose contrast with the nearest painted ground is below WCAG's AA.
FAINT = """() => {
  const light = (colour) => colour.match(/[\\d.]+/g).slice(0, 3).map((each) => each / 255)
    .map((each) => each <= 0.04045 ? each / 12.92 : ((each + 0.055) / 1.055) ** 2.4)
    .reduce((sum, each, at) => sum + each * [0.2126, 0.7152, 0.0722][at], 0.05);
  const ground = (node) => getComputedStyle(node).backgroundColor.startsWith("rgba")
    ? ground(node.parentElement) : getComputedStyle(node).backgroundColor;
  return [...document.querySelectorAll("body *")].filter((node) => {
    const ratio = light(getComputedStyle(node).color) / light(ground(node));
    return node.innerText && Math.max(ratio, 1 / ratio) < 4.5;
  }).map((node) => node.outerHTML);
}"""
UNLABELLED = """() => [...document
  .querySelectorAll("input:not([type=hidden]), select, textarea, progress, iframe, svg, nav")]
  .filter((node) => !(node.labels?.length || node.ariaLabel || node.title || node.ariaHidden))
  .map((node) => node.outerHTML)"""


class Tabs:
    """An error in a console, a dialog that is no question or a request to elsewhere fails the test."""

    def __init__(self, browser):
        self._browser, self._contexts, self.faults = browser, [], []

    def open(self, server, path="/", *, owner=False, **options):
        """In a browser profile of its own. Questions are answered with yes."""
        self._contexts.append(self._browser.new_context(base_url=server.url, **options))
        tab, faults = self._contexts[-1].new_page(), self.faults
        tab.on("console", lambda said: said.type == "error" and not _is_refusal(said.text) and faults.append(said.text))
        tab.on("pageerror", lambda error: faults.append(error))
        tab.on("dialog", lambda dialog: (dialog.type == "confirm" or faults.append(dialog.message), dialog.accept()))
        tab.on("request", lambda request: request.url.startswith(server.url + "/") or faults.append(request.url))
        if owner:
            tab.goto(server.sign_in_link())
        tab.goto(path)
        return tab

    def close(self):
        for context in self._contexts:
            context.close()
        assert self.faults == []


def _is_refusal(text):
    """A form that is sent back to be put right."""
    return any(f"responded with a status of {status}" in text for status in (400, 409))


def assert_usable(tab):
    """The page fits its screen, is legible and is labelled, and no text has become markup."""
    assert tab.locator("main img, main script").count() == 0, tab.url
    assert tab.evaluate("document.documentElement.scrollWidth") <= tab.viewport_size["width"], tab.url
    assert tab.evaluate(FAINT) == tab.evaluate(UNLABELLED) == [], tab.url
