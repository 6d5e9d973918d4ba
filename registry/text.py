"""Users' text, made safe to show."""

import re

# Control codes and overrides of direction garble a terminal or a page, and XML forbids most of them.
_ILLEGIBLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def legible(text: str) -> str:
    r"""Text with its control characters spelled out.

    >>> print(legible("a\x1b[31m\nb"))
    a\x1b[31m\nb
    """
    return _ILLEGIBLE.sub(lambda found: ascii(found[0])[1:-1], text)
