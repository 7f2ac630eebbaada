"""The main text of a web page, without its menus, banners and footers."""

import re

from transforms.ingest.markup import LINE, PARAGRAPH, Element, marked_text, tidy

_BLOCKS = (
    "address article blockquote body caption center dd details div dl dt fieldset figcaption figure form "
    "h1 h2 h3 h4 h5 h6 header hr li main ol p pre section summary table td th tr ul"
)
_UNSEEN = "head script style noscript template svg iframe object canvas audio video select button textarea dialog rt"
_MARKS: dict[str, str | None] = {
    **dict.fromkeys(_BLOCKS.split(), PARAGRAPH),
    **dict.fromkeys(_UNSEEN.split()),
    "br": LINE,
}
_FURNITURE_TAGS = {"nav", "aside", "footer", "header", "menu"}
_FURNITURE_ROLES = {"navigation", "banner", "contentinfo", "complementary", "search", "dialog", "menu"}
_FURNITURE_NAMES = re.compile(
    r"(?:^|[\s_-])(?:nav|navbar|navigation|menu|breadcrumbs?|sidebar|footer|masthead|cookies?|share|social|skip"
    r"|advert\w*|ads|pagination|editsection|sr-only)(?:$|[\s_-])|^(?:site-|page-)?header$",
    re.IGNORECASE,
)


def text_of_element(element: Element) -> str:
    return tidy(marked_text(element, lambda inner: _MARKS.get(inner.tag, ""), ("pre",)))


def main_text(page: Element) -> str:
    body = page.find("body")
    if body is None:
        return ""
    main = _main_element(body)
    half = _size(main) / 2

    def marks(element: Element) -> str | None:
        mark = _MARKS.get(element.tag, "")
        if mark is None or element is main:
            return mark
        if element.get("hidden") is not None or "display:none" in element.get("style", "").replace(" ", ""):
            return None
        if element.tag in _FURNITURE_TAGS:
            is_heading = element.tag == "header" and (main is not body or element.getparent().tag == "article")
            return PARAGRAPH if is_heading or (element.tag == "header" and _size(element) > half) else None
        # Themes put names such as `has-sidebar` on what holds the whole page.
        return None if _is_furniture(element) and _size(element) <= half else mark

    return tidy(marked_text(main, marks, ("pre",)))


def _main_element(body: Element) -> Element:
    for found in (body.xpath(".//main | .//*[@role='main']"), body.findall(".//article")):
        # An `article` may be only a teaser beside the page's own text.
        if len(found) == 1 and _size(found[0]) > (0 if found[0].tag != "article" else _paragraph_size(body) / 2):
            return found[0]
    return body


def _size(element: Element) -> float:
    return float(element.xpath("string-length(normalize-space())")) - sum(
        len(code.text or "") for code in element.iter("script", "style")
    )


def _paragraph_size(element: Element) -> int:
    return sum(len(text) for paragraph in element.iter("p") for text in paragraph.itertext())


def _is_furniture(element: Element) -> bool:
    if element.attrib and (
        element.get("role") in _FURNITURE_ROLES
        or _FURNITURE_NAMES.search(element.get("class", ""))
        or _FURNITURE_NAMES.search(element.get("id", ""))
    ):
        return True
    if element.tag in ("ul", "ol", "div", "p", "table") and len(element) and not (element.text or "").strip():
        links = [link for link in element.iter("a") if link.get("href")]
        return len(links) > 1 and sum(len("".join(link.itertext())) for link in links) > 0.8 * _size(element)
    return False
