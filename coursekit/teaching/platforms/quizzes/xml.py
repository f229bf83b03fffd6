"""Build an XML file, in which text stays text."""

import re
from xml.etree.ElementTree import Element, indent, tostring

NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def tag(name: str, *content: Element | str, **attributes: str) -> Element:
    """An element that holds text, or other elements."""
    element = Element(name, attributes)
    for each in content:
        if isinstance(each, str):
            element.text = each
        else:
            element.append(each)
    return element


def xml_bytes(root: Element) -> bytes:
    indent(root)
    text = NOT_IN_XML.sub("\N{REPLACEMENT CHARACTER}", tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'.encode()
