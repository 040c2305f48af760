"""Keeping the password or token in a git URL out of the process list.

Git passes a remote's URL to its helpers as an argument, which every user of the machine can read.
So git gets the URL without its credentials, and those from the environment, which is private.
"""

import re
from typing import NamedTuple
from urllib.parse import unquote

from beadgrep_pg.errors import invalid
from beadgrep_pg.uri import redact

_URL = re.compile(r"(?P<scheme>[^:/]+)://(?:(?P<user>[^/]*)@)?(?P<host>[^/]*)(?P<path>.*)", re.S)
# `printf` is built into the shell, so it has no process whose arguments could be read.
_HELPER = (
    '!answer() { [ "$1" != get ] || printf "username=%s\\npassword=%s\\n" '
    '"$VAULT_URL_USERNAME" "$VAULT_URL_PASSWORD"; }; answer'
)


class Login(NamedTuple):
    url: str
    """With no secret in it."""
    config: list[tuple[str, str]]
    environment: dict[str, str]


def split_login(url: str) -> Login:
    """`url` without its credentials, and the settings with which git still finds them."""
    parts = _URL.fullmatch(url)
    if not parts:
        return Login(url, [], {})
    is_http = parts["scheme"] in ("http", "https")
    username, has_password, password = (parts["user"] or "").partition(":")
    has_secret_elsewhere = "?" in parts["path"] if is_http else has_password
    if has_secret_elsewhere:
        raise invalid(
            f"Git would show the {'query' if is_http else 'password'} of {redact(url)} to every "
            "user of this machine.",
            "Write https://USER:TOKEN@HOST/PATH, or use an SSH key or a credential helper.",
        )
    if not (is_http and parts["user"]):
        return Login(url, [], {})

    username, password = (unquote(text, errors="surrogateescape") for text in (username, password))
    if re.search(r"[\0\r\n]", username + password):
        cause = f"The credentials in {redact(url)} hold a line break or a NUL."
        raise invalid(cause, "Check the URL.")
    # Git sends no password without a name, and a host that takes a token ignores the name.
    username = username or "git"
    origin = f"{parts['scheme']}://{parts['host']}"
    public_url = origin + parts["path"]
    config = [
        # The user's rules for rewriting URLs did not match this one while it had its credentials.
        (f"url.{public_url}.insteadOf", public_url),
        (f"url.{public_url}.pushInsteadOf", public_url),
        # These hold for one origin, so a redirect to another host gets nothing.
        (f"credential.{origin}.username", username),
    ]
    if has_password:
        # The user's own helpers must neither answer in its place, nor store it for other vaults.
        config.append((f"credential.{origin}.helper", ""))
    # A name alone is either one whose password those helpers have, or a token that needs none.
    config.append((f"credential.{origin}.helper", _HELPER))
    environment = {"VAULT_URL_USERNAME": username, "VAULT_URL_PASSWORD": password}
    return Login(public_url, config, environment)
