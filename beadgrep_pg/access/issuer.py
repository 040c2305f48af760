"""The OpenID Connect issuer: signing people in, and checking the tokens that it signs.

It is asynchronous, so that an issuer that hangs holds none of the threads that other callers need.
"""

import asyncio
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

import httpx2
from authlib.common.errors import AuthlibBaseError
from authlib.common.security import generate_token
from authlib.integrations.httpx_client import AsyncOAuth2Client
from authlib.oidc.core import CodeIDToken
from joserfc import jws, jwt
from joserfc.errors import BadSignatureError, InvalidKeyIdError, JoseError
from joserfc.jwk import KeySet

from beadgrep_pg.access.identities import Identity
from beadgrep_pg.errors import BeadGrepError, unavailable
from beadgrep_pg.settings import OidcSettings

_TIMEOUT_SECONDS = 5
_KEYS_LAST_SECONDS = 300
"""After this long the keys are fetched again, so that one that was withdrawn stops working."""
_SECONDS_BETWEEN_FETCHES = 1
"""Anyone can send a token with an unknown key, so the fetches that those cause are spaced out."""
_CLOCK_SKEW_SECONDS = 60
# Only public-key algorithms: with HS256, anyone could sign with the published key as the secret.
_SIGNATURES = jws.JWSRegistry(
    algorithms=[f"{family}{bits}" for family in ("RS", "PS", "ES") for bits in (256, 384, 512)]
    + ["EdDSA", "Ed25519"],
    strict_check_header=False,
)


class Attempt(NamedTuple):
    """The secrets of one sign-in, which the browser keeps while it is away at the issuer."""

    state: str
    nonce: str
    code_verifier: str

    @classmethod
    def new(cls) -> "Attempt":
        return cls(generate_token(48), generate_token(48), generate_token(64))


class _IssuerDocuments(NamedTuple):
    metadata: Mapping[str, Any]
    keys: KeySet


class Issuer:
    def __init__(self, settings: OidcSettings) -> None:
        self.settings = settings
        self._published: _IssuerDocuments | None = None
        self._fetching = asyncio.Lock()
        self._last_fetch = self._next_refresh = float("-inf")

    async def scopes(self) -> list[str]:
        """What a client should ask for, to be told a person's name, email and groups."""
        offered = (await self._current()).metadata.get("scopes_supported")
        wanted = ("profile", "email", "groups") if offered else ("profile", "email")
        return ["openid", *(scope for scope in wanted if not offered or scope in offered)]

    async def authorization_url(self, attempt: Attempt, redirect_uri: str) -> str:
        async with await self._client(redirect_uri) as client:
            endpoint = (await self._current()).metadata["authorization_endpoint"]
            return str(client.create_authorization_url(endpoint, **attempt._asdict())[0])

    async def signed_in(self, attempt: Attempt, redirect_uri: str, code: str) -> Identity:
        """Exchange the code with which the issuer sent the browser back."""
        metadata, client_id = (await self._current()).metadata, str(self.settings.client_id)
        async with await self._client(redirect_uri) as client:
            with _talking_to_the_issuer():
                tokens = await client.fetch_token(
                    metadata["token_endpoint"], code=code, code_verifier=attempt.code_verifier
                )
                id_token = await self._verified(tokens["id_token"], client_id)
                expected = {
                    "nonce": attempt.nonce,
                    "client_id": client_id,
                    "access_token": tokens["access_token"],
                }
                claims = CodeIDToken(id_token.claims, id_token.header, params=expected)
                claims.validate(leeway=_CLOCK_SKEW_SECONDS)
                # An issuer may keep these claims out of the ID token, and give them only here.
                wanted = {"name", "email", self.settings.groups_claim}
                if (endpoint := metadata.get("userinfo_endpoint")) and wanted - claims.keys():
                    more = (await client.get(endpoint)).raise_for_status().json()
                    if more["sub"] == claims["sub"]:
                        return self._identity(more | dict(claims))
                return self._identity(claims)

    async def bearer_of(self, access_token: str) -> Identity | None:
        """Whose the token is. None unless the issuer signed it for us, and it has not expired."""
        try:
            verified = await self._verified(access_token, str(self.settings.audience))
        except (JoseError, ValueError, TypeError):
            return None
        return self._identity(verified.claims)

    async def _verified(self, token: str, audience: str) -> jwt.Token:
        jws.extract_compact(token.encode(), registry=_SIGNATURES)  # Refuse junk without a fetch.
        published = await self._current()
        try:
            verified = jwt.decode(token, published.keys, registry=_SIGNATURES)
        except (InvalidKeyIdError, BadSignatureError):
            published = await self._fetched_again()  # The issuer may have rotated its keys.
            verified = jwt.decode(token, published.keys, registry=_SIGNATURES)
        jwt.JWTClaimsRegistry(
            leeway=_CLOCK_SKEW_SECONDS,
            iss={"essential": True, "value": published.metadata["issuer"]},
            aud={"essential": True, "value": audience},
            sub={"essential": True},
        ).validate(verified.claims)
        # The skew is for an issuer whose clock is ahead of ours. It does not extend a token's life.
        jwt.JWTClaimsRegistry(exp={"essential": True}).validate({"exp": verified.claims.get("exp")})
        return verified

    def _identity(self, claims: Mapping[str, Any]) -> Identity:
        def text(claim: str) -> str | None:
            value = claims.get(claim)
            return value if isinstance(value, str) and value and value.isprintable() else None

        groups = claims.get(self.settings.groups_claim)
        listed = groups if isinstance(groups, list) else [groups]
        return Identity(
            issuer=self.settings.issuer.rstrip("/"),
            subject=claims["sub"],
            nickname=text("preferred_username") or text("email") or claims["sub"],
            full_name=text("name") or text("preferred_username"),
            # Someone else's address would credit them with this person's commits.
            email=None if claims.get("email_verified") is False else text("email"),
            groups=[group for group in listed if isinstance(group, str) and group.isprintable()],
            client=text("client_id") or text("azp") or "",
        )

    async def _client(self, redirect_uri: str) -> AsyncOAuth2Client:
        metadata = (await self._current()).metadata
        offered = metadata.get("token_endpoint_auth_methods_supported") or ["client_secret_basic"]
        method = "client_secret_basic" if "client_secret_basic" in offered else "client_secret_post"
        return AsyncOAuth2Client(
            self.settings.client_id,
            self.settings.client_secret,
            token_endpoint_auth_method=method if self.settings.client_secret else "none",
            scope=await self.scopes(),
            redirect_uri=redirect_uri,
            code_challenge_method="S256",
            timeout=_TIMEOUT_SECONDS,
        )

    async def _current(self) -> _IssuerDocuments:
        if self._published and time.monotonic() < self._next_refresh:
            return self._published
        self._next_refresh = time.monotonic() + _KEYS_LAST_SECONDS
        return await self._fetched_again()

    async def _fetched_again(self) -> _IssuerDocuments:
        """What the issuer publishes now or, while it is down, what it published last."""
        asked = time.monotonic()
        async with self._fetching:
            if self._last_fetch < asked:  # Else a fetch has begun, and ended, while we waited.
                await asyncio.sleep(max(0, self._last_fetch + _SECONDS_BETWEEN_FETCHES - asked))
                self._last_fetch = time.monotonic()
                try:
                    self._published = await self._fetch()
                except BeadGrepError:
                    if not self._published:
                        raise
        if not self._published:
            raise _unreachable()
        return self._published

    async def _fetch(self) -> _IssuerDocuments:
        base = self.settings.issuer.rstrip("/")
        async with httpx2.AsyncClient(timeout=_TIMEOUT_SECONDS) as client:
            with _talking_to_the_issuer():
                response = await client.get(f"{base}/.well-known/openid-configuration")
                metadata = response.raise_for_status().json()
                if metadata["issuer"].rstrip("/") != base:
                    raise unavailable(
                        f"The issuer calls itself {metadata['issuer']!r}.",
                        "The operator must set BEAD_GREP_OIDC_ISSUER to that.",
                    )
                keys = (await client.get(metadata["jwks_uri"])).raise_for_status().json()
                return _IssuerDocuments(metadata, KeySet.import_key_set(keys))


@contextmanager
def _talking_to_the_issuer() -> Iterator[None]:
    try:
        yield
    except httpx2.TransportError:
        raise _unreachable() from None
    except (httpx2.HTTPError, AuthlibBaseError, JoseError, ValueError, KeyError) as error:
        raise unavailable(
            f"The issuer's answer cannot be used ({error}).",
            "Try again. If it lasts, the operator should check the BEAD_GREP_OIDC_ settings.",
        ) from None


def _unreachable() -> BeadGrepError:
    return unavailable("The issuer does not answer.", "Try again later, or use a token.")
