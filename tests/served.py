"""The web process in a thread of the test, on the test's own database. It starts in an instant."""

import socket
import threading
from contextlib import contextmanager

import uvicorn

from tests.server import wait_until


@contextmanager
def served():
    """Gives its address."""
    from hlsite.asgi import application

    config = uvicorn.Config(application, lifespan="on", log_config=None, timeout_graceful_shutdown=1)
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            wait_until(lambda: server.started, 20)
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()
