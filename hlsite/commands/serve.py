"""`reelrank serve`: the web process, with a worker beside it."""

import contextlib
import ctypes
import gc
import multiprocessing
import platform
import signal
import socket
import sys
import threading
from collections.abc import Iterator
from uuid import uuid4

import click
import uvicorn
from django.conf import settings
from filelock import FileLock, Timeout
from threadpoolctl import threadpool_limits

from accounts.addresses import own_address
from accounts.invitations import invite_first_admin
from library.jobs.processes import run_as_child
from library.jobs.workers import is_held
from reelrank.errors import ReelrankError

_M_ARENA_MAX = -8  # from malloc.h


def serve(*, with_worker: bool) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt), contextlib.ExitStack() as stack:
        # Without Redis, pushes stay in one process, and a second's tabs would miss them.
        stack.enter_context(_one_of_several() if settings.REDIS_URL else only_server())
        listener = stack.enter_context(_listen())
        if with_worker:
            stack.enter_context(_kept_alive("library.jobs.worker.work"))
        for _ in range(settings.WEB_PROCESSES - 1):
            stack.enter_context(_kept_alive(f"{__name__}.answer", listener))
        answer(listener, announce=True)


def answer(listener: socket.socket, *, announce: bool = False) -> None:
    """Be a web process."""
    _share_one_heap()
    config = uvicorn.Config(
        "hlsite.asgi:application",
        lifespan="on",
        log_config=None,
        access_log=False,  # addresses hold invitation tokens
        server_header=False,
        forwarded_allow_ips=settings.PROXIES,
        ws_max_size=2**16,  # a page posts anything longer over HTTP
        timeout_graceful_shutdown=1,  # a paused player holds its request open for ever
    )
    config.load()
    # A page is drawn in one thread and sent in another. These keep either from pausing the other long.
    sys.setswitchinterval(0.001)
    # A ranking's products are small, and idle BLAS threads would spin on the cores that others need.
    threadpool_limits(1)
    gc.freeze()
    if announce:
        _announce(listener.getsockname()[1])
    uvicorn.Server(config).run([listener])


def _share_one_heap() -> None:
    """glibc keeps freed memory by thread, so each that stacked the library's scores would keep as much."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


@contextlib.contextmanager
def only_server() -> Iterator[None]:
    taken = ReelrankError(f"Another server is already running on {settings.DATA_DIR}.")
    try:
        held = FileLock(settings.DATA_DIR / "server.lock").acquire(blocking=False)
    except Timeout:
        raise taken from None
    with held:
        if any(is_held(FileLock(path)) for path in settings.DATA_DIR.glob("servers/*.lock")):
            raise taken
        yield


@contextlib.contextmanager
def _one_of_several() -> Iterator[None]:
    """So that nobody upgrades or moves the database under this server."""
    path = settings.DATA_DIR / "servers" / f"{uuid4()}.lock"
    try:
        with FileLock(path):
            yield
    finally:
        path.unlink(missing_ok=True)


def _listen() -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.HOST else socket.AF_INET
    try:
        listener = socket.create_server((settings.HOST, settings.PORT), family=family)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (while")[0]
        raise ReelrankError(
            f"Cannot listen on {settings.HOST} port {settings.PORT}: {cause}. "
            "Set REELRANK_PORT or REELRANK_HOST."
        ) from None
    # Connections inherit this. Without it, a small answer waits 40 ms for the browser's acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@contextlib.contextmanager
def _kept_alive(*call: object) -> Iterator[None]:
    """Keep a child process at this function, with these arguments, for as long as the server runs."""
    stopping = threading.Event()

    def supervise() -> None:
        while not stopping.is_set():
            process = multiprocessing.get_context("spawn").Process(target=run_as_child, args=call)
            process.start()
            while not stopping.wait(1) and process.is_alive():
                pass
            process.terminate()
            process.join(10)
            process.kill()

    supervisor = threading.Thread(target=supervise)
    supervisor.start()
    try:
        yield
    finally:
        stopping.set()
        supervisor.join()


def _announce(port: int) -> None:
    address = own_address(port)
    click.echo(f"\nReelrank is running at {address}/ (Ctrl-C stops it).")
    if path := invite_first_admin():
        click.echo("Open this link to create the first admin. It works once:\n")
        click.secho(f"    {address}{path}\n", bold=True)
