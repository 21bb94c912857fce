"""Keeping URLs' passwords and tokens out of all that is stored or shown. Only a download sees them."""

import re
from typing import Any

from genesieve.errors import InputError
from genesieve.files import digest

URL = re.compile(r"\s*[A-Za-z][\w+.-]+://")
URL_PARTS = re.compile(
    r"""(?<=://)
    (?:[^\s/?#:[]*:(?!\d+[/?#])\S*?@)?  # a password may hold a bare / ? or #
    (?:[^\s/?#]*@)?
    (?P<public>[^\s?#]*)\S*""",
    re.VERBOSE,
)
SEAL = re.compile(r"(?<=#id-)[0-9a-f]{8}$")
PROSE_KEYS, METHOD_KEYS = {"description", "title"}, {"params", "grid"}


def without_secrets(text: str) -> str:
    """The text, with no user, password, query or fragment in any URL."""
    return URL_PARTS.sub(r"\g<public>", text)


def url_id(url: str) -> str:
    """Tells URLs apart. It leaves out the password, since a weak one could be guessed from its hash."""
    if seal := SEAL.search(url):
        return seal[0]
    return digest(re.sub(r"(://[^/?#:@]*):[^/?#]*@", r"\1@", url))[:8]


def sealed(value: Any, keys: tuple[str, ...] = ()) -> Any:
    """A config, or a part of one, in which each URL that had secrets ends in its id instead."""
    if isinstance(value, dict):
        return {sealed(key): sealed(item, (*keys, str(key))) for key, item in value.items()}
    if isinstance(value, list):
        return [sealed(item, keys) for item in value]
    if not isinstance(value, str):
        return value
    is_url = URL.match(value) and not PROSE_KEYS.intersection(keys[-1:])
    text = re.sub(r"\s", "%20", value.strip()) if is_url else value
    if (public := without_secrets(text)) == text:
        return value
    if METHOD_KEYS.intersection(keys[4:]):
        raise InputError(
            f"{without_secrets(' > '.join(['config', *keys]))}: a URL's password or query would be stored "
            "with the results. Let the class read it from an environment variable."
        )
    return f"{public}#id-{url_id(value)}" if is_url else public


def full_urls(config: dict[str, Any]) -> dict[str, str]:
    """The datasets' URLs as the user wrote them, by their sealed form."""
    entries = (config.get("datasets") or {}).values()
    values = (value for entry in entries for value in (entry or {}).values())
    return {sealed(value): value for value in values if isinstance(value, str)}
