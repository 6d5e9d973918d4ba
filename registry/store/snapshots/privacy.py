"""Keeping this machine's paths, user names and passwords out of a snapshot."""

import getpass
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_ROOT = r"""(?<![^\s'"(\[=,:])(?:~[^\s/\\]*|[A-Za-z]:)?[/\\]+"""
_FOLDER = r"""[^\s/\\'"]+|[\w-]+(?: [\w()&.-]+){1,3}"""  # a few plain words may be one folder
_FOLDERS = re.compile(rf"{_ROOT}(?:(?:{_FOLDER})[/\\]+){{1,64}}")
_LOGIN = re.compile(r"(?<=://)[^\s/]*@")
_PASSWORD = re.compile(r"(?i)((?:password|passwd|secret|token)\w*['\"]?\s*[=:]\s*)[^\s,;&)]+")
_PATH = re.compile(r"(?:~[^/\\]*|[A-Za-z]:)?[/\\]\S|file:")
_HIDDEN = "***"


class Scrubber:
    def __init__(self, logins: Iterable[str | None] = ()) -> None:
        """`logins` are the user name and password of the database, if it has any."""
        words = [*logins, os.environ.get("PGUSER"), os.environ.get("PGPASSWORD")]
        with suppress(KeyError, OSError):  # a container's user may have no name
            words.append(getpass.getuser())
        longest_first = sorted(filter(None, words), key=len, reverse=True)
        self._logins = [re.compile(rf"(?<![^\W_]){re.escape(word)}(?![^\W_])") for word in longest_first]
        self._home = str(Path("~").expanduser())

    def reason(self, text: str) -> str:
        """Why a game did not finish. Any exception's message may be in it.

        >>> Scrubber(["ann"]).reason("ann cannot read '/home/Ann Lee/x.csv' or pg://bob:pw@host (3/4)")
        "*** cannot read 'x.csv' or pg://***@host (3/4)"
        """
        text = _LOGIN.sub(f"{_HIDDEN}@", text)
        text = _PASSWORD.sub(rf"\1{_HIDDEN}", _FOLDERS.sub(_without_folders, text))
        for login in self._logins:
            text = login.sub(_HIDDEN, text)
        return text

    def is_private(self, key: str, value: object) -> bool:
        """Whether a player's parameter is an absolute path or a password."""
        return isinstance(value, str) and bool(
            _PATH.match(value)
            or _LOGIN.search(value)
            or _PASSWORD.search(f"{key}={value}")
            or (len(self._home) > 1 and self._home in value)
        )


def _without_folders(found: re.Match[str]) -> str:
    return "//" if found[0].startswith("//") and found.string[: found.start()].endswith(":") else ""
