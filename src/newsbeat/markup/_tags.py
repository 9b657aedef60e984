"""The kinds of tag that HTML's tree construction tells apart, and how attributes are written."""


def _names(text: str) -> frozenset[bytes]:
    return frozenset(text.encode().split())


# Left open, these are copied into each block that follows.
FORMATTING = _names("a b big code em font i nobr s small strike strong tt u")
VOID = _names(
    "area base basefont bgsound br col embed frame hr image img input keygen link meta param source track wbr"
)
RAW_TEXT = _names("script style textarea title xmp iframe noembed noframes")
HEADINGS = _names("h1 h2 h3 h4 h5 h6")
BLOCKS = HEADINGS | _names(
    "address article aside blockquote center dd details dir div dl dt fieldset figcaption figure footer form header "
    "hgroup hr li listing main menu nav ol p pre search section summary ul"
)
ROW_GROUPS = _names("tbody thead tfoot")
CELLS = _names("td th caption")
TABLE_PARTS = ROW_GROUPS | CELLS | _names("tr colgroup")
BETWEEN_CELLS = ROW_GROUPS | _names("table tr colgroup")
TABLES = _names("table template")
RUBY_PARTS = _names("rb rp rt rtc")
ENDS_BY_ITSELF = _names("dd dt li p option optgroup rb rp rt")
ONCE = _names("html head body frameset")
# Each foreign language, and those of its elements that hold HTML again.
FOREIGN = {b"svg": _names("foreignobject desc title"), b"math": _names("mi mo mn ms mtext annotation-xml")}
BACK_TO_HTML = FOREIGN[b"svg"] | FOREIGN[b"math"]
NEVER_FOREIGN = (FORMATTING - {b"a", b"font"}) | HEADINGS | _names(
    "blockquote body br center dd div dl dt embed head hr img li listing menu meta ol p pre ruby span sub sup table "
    "ul var"
)  # fmt: skip
# Formatting does not cross these.
MARKERS = CELLS | _names("applet marquee object template")
# No end tag reaches past a scope, and that of an inline element not past any special one.
SCOPES = MARKERS | BACK_TO_HTML | _names("table select")
SPECIAL = SCOPES | BLOCKS | TABLE_PARTS | _names("button noscript")

# Python's \s also takes a vertical tab, which HTML does not.
SPACE = rb"\t\n\f\r "
ATTRIBUTE_NAME = rb"[^%b/>][^%b/>=]*+" % (SPACE, SPACE)
VALUE = rb"""(?:[%b]*+=[%b]*+(?:"[^"]*+"?|'[^']*+'?|[^%b>]*+))?+""" % (SPACE, SPACE, SPACE)
ATTRIBUTE = rb"[%b/]*+%b%b" % (SPACE, ATTRIBUTE_NAME, VALUE)
REST_OF_NAME = rb"[^%b/>]*+" % SPACE
