"""Push webhooks, as GitHub, Gitea and GitLab sign them."""

import base64
import hmac
import secrets
from collections.abc import Mapping

_PREFIX = "whsec_"  # GitLab takes a signing token in this form only, and the others any text.


def new_secret() -> str:
    return _PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


def is_signed(secret: str, headers: Mapping[str, str], body: bytes) -> bool:
    """`headers` are by their lower-case names. A replay does no harm: it asks only for a sync."""
    digest = hmac.new(secret.encode(), body, "sha256").hexdigest()
    message = f"{headers.get('webhook-id')}.{headers.get('webhook-timestamp')}.".encode() + body
    standard = hmac.digest(base64.b64decode(secret.removeprefix(_PREFIX)), message, "sha256")
    expected = {
        "x-hub-signature-256": f"sha256={digest}",
        "x-gitea-signature": digest,
        "x-forgejo-signature": digest,
        "x-gitlab-token": secret,
        "webhook-signature": f"v1,{base64.b64encode(standard).decode()}",
    }
    return any(
        hmac.compare_digest(given.encode(), right.encode())
        for name, right in expected.items()
        for given in headers.get(name, "").split()
    )
