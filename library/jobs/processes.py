"""Starting child processes that never outlive their parent. Nothing here needs Django to be set up."""

import multiprocessing
import os
import signal
import threading

import django
import psutil
from django.utils.module_loading import import_string
from tqdm import tqdm


def become_child() -> None:
    """Leave Ctrl-C to the parent, which stops its children in order, and end when the parent does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent is not None

    def follow_parent() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()
    tqdm.set_lock(threading.RLock())  # its own is a semaphore, which a killed child would leak
    django.setup()


def become_idle_child() -> None:
    """It pauses only between steps, and threads that wait for each other on busy cores waste them."""
    psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", max(psutil.Process().nice(), 10)))
    os.environ.setdefault("OMP_NUM_THREADS", str(max((os.cpu_count() or 2) // 2, 1)))
    become_child()


def run_as_child(function_path: str, *arguments: object) -> None:
    become_child()
    import_string(function_path)(*arguments)
