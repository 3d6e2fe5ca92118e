"""The server's address in a link, and the address that a request comes from."""

from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest

_LOCAL_ENDINGS = (".local", ".localhost", ".localdomain", ".lan", ".home", ".home.arpa", ".internal")


class Link(NamedTuple):
    url: str
    reach: str
    """From where it opens: anywhere, the network, or this computer."""


def own_address(port: int) -> str:
    """For a link that is printed on the server's own machine."""
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.HOST, settings.HOST)
    return settings.PUBLIC_URL or f"http://{f'[{host}]' if ':' in host else host}:{port}"


def link_to(request: HttpRequest, path: str) -> Link:
    if settings.PUBLIC_URL:
        return Link(settings.PUBLIC_URL + path, "anywhere")
    host = _host(request)
    is_own = number.is_loopback or number.is_unspecified if (number := _number(host)) else host == "localhost"
    return Link(request.build_absolute_uri(path), "computer" if is_own else "network")


def may_be_rebound(request: HttpRequest) -> bool:
    """Whether the request names a host that a stranger's DNS could have pointed at this server.

    A server on a home network answers to any name, so a foreign page can reach it through a visitor's
    browser, though without their cookies.
    """
    if "*" not in settings.ALLOWED_HOSTS:
        return False
    host = _host(request)
    return "." in host and not (_number(host) or host.endswith(_LOCAL_ENDINGS))


def client_address(request: HttpRequest) -> str | None:
    """In IPv6, one household or phone has a whole /64 to choose from."""
    number = _number(request.META.get("REMOTE_ADDR", ""))
    if isinstance(number, IPv6Address):
        number = number.ipv4_mapped or ip_network((number.packed, 64), strict=False).network_address
    return str(number) if number else None


def _host(request: HttpRequest) -> str:
    return (urlsplit(f"//{request.get_host()}").hostname or "").removesuffix(".")


def _number(host: str) -> IPv4Address | IPv6Address | None:
    with suppress(ValueError):
        return ip_address(host)
    return None
