"""The main text of a web page, without its menus, banners and footers."""

import re
from itertools import islice

from lxml import etree

from transforms.ingest.markup import LINE, PARAGRAPH, VERBATIM, Element, marked_text, tidy

_BLOCKS = (
    "address article blockquote body caption center dd details div dl dt fieldset figcaption figure form "
    "h1 h2 h3 h4 h5 h6 header hr li main ol p section summary table td th tr ul"
)
_UNSEEN = "head script style noscript template svg iframe object canvas audio video select button textarea dialog rt"
_MARKS: dict[str, str | None] = {
    **dict.fromkeys(_BLOCKS.split(), PARAGRAPH),
    **dict.fromkeys(_UNSEEN.split()),
    "br": LINE,
    "pre": VERBATIM,
}
_LENGTH = etree.XPath("string-length(normalize-space())")
_WITH_MAIN_ROLE = etree.XPath(".//*[@role='main']")
_FURNITURE_TAGS = {"nav", "aside", "footer", "header", "menu"}
_FURNITURE_ROLES = {"navigation", "banner", "contentinfo", "complementary", "search", "dialog", "menu"}
_FURNITURE_NAMES = re.compile(
    r"(?:^|[\s_-])(?:nav|navbar|navigation|menu|breadcrumbs?|sidebar|footer|masthead|cookies?|share|social-\w+|skip"
    r"|advert\w*|ads|pagination|editsection|sr-only)(?:$|[\s_-])|^(?:site-|page-)?header$",
    re.IGNORECASE,
)


def text_of_element(element: Element) -> str:
    return tidy(marked_text(element, lambda inner: _MARKS.get(inner.tag, "")))


def main_text(page: Element) -> str:
    body = next(page.iter("body"), None)
    if body is None:
        return ""
    main = _main_element(body)
    whole = measured = 0.0

    def size(element: Element) -> float:
        nonlocal whole, measured
        whole, found = whole or _size(main), _size(element)
        measured += found
        return found

    def marks(element: Element) -> str | None:
        tag, has_attributes = element.tag, element.keys()
        mark = _MARKS.get(tag, "")
        if mark is None or (has_attributes and _is_hidden(element) and element is not main):
            return None
        # Elements that are never closed nest, and each would be measured with all the rest of the page.
        if element is main or measured > 20 * whole:
            return mark
        if tag in _FURNITURE_TAGS:
            is_heading = main is not body or element.getparent().tag == "article"
            return PARAGRAPH if tag == "header" and (is_heading or 2 * size(element) > whole) else None
        # Themes put names such as `has-sidebar` on what holds the whole page.
        if has_attributes and _is_named_furniture(element) and 2 * size(element) <= whole:
            return None
        if len(element) and (links := _links_in(element)) and sum(map(_LENGTH, links)) > 0.8 * size(element):
            return None
        return mark

    return tidy(marked_text(main, marks))


def _main_element(body: Element) -> Element:
    mains = [main for main in list(body.iter("main")) or _WITH_MAIN_ROLE(body) if not _is_hidden(main)]
    if len(mains) == 1 and any(map(str.strip, mains[0].itertext())):
        return mains[0]
    articles = list(body.iter("article"))
    # An `article` may be only a teaser beside the page's own text.
    if len(articles) == 1 and 2 * _size(articles[0]) > sum(map(_size, body.iter("p"))):
        return articles[0]
    return body


def _size(element: Element) -> float:
    code = sum(len(inner.text or "") for inner in element.iter("script", "style"))
    return max(float(_LENGTH(element)) - code, 0)


def _is_hidden(element: Element) -> bool:
    return element.get("hidden") is not None or "display:none" in element.get("style", "").replace(" ", "")


def _is_named_furniture(element: Element) -> bool:
    # Headings take their ids from their words, such as `social-history`.
    names = element.get("class", ""), element.get("id", "") if element.tag in ("div", "ul", "td", "table") else ""
    return element.get("role") in _FURNITURE_ROLES or any(map(_FURNITURE_NAMES.search, filter(None, names)))


def _links_in(element: Element) -> list[Element]:
    """The links of what may be a menu. A menu of a great many is judged a part at a time."""
    if element.tag not in ("ul", "ol", "div", "p", "table") or (element.text or "").strip():
        return []
    links = [link for link in islice(element.iter("a"), 500) if link.get("href")]
    return links if len(links) > 1 else []
