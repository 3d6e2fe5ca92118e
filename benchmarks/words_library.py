"""What one search costs the web process in a library of 100,000 rallies, once its phrase is known."""

import os
import time
import tracemalloc

import django
import numpy as np
from django.core.management import call_command
from numpy.typing import NDArray

from benchmarks.report import Row
from reelrank.image_text import Vectors
from reelrank.records import Span
from reelrank.search.frames import Frames
from reelrank.search.sketch import SEARCH_VERSION, Sketch
from reelrank.search.windows import windows_of

_MATCHES, _RALLIES = 500, 200


def large_library(vectors: NDArray[np.float16], phrase: Vectors, seed: int) -> list[Row]:
    """Every match has the same sketch, drawn from these real vectors, in a file of its own."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"  # a data folder that is thrown away
    django.setup()
    call_command("migrate", verbosity=0)
    from accounts.models import User
    from library.models import Analysis, Collection, Video
    from library.models.words import Description, Phrase, SearchSwitch
    from library.words import files
    from library.words.searching import search

    rng = np.random.default_rng(seed)
    starts_s = 40.0 * np.arange(_RALLIES)
    spans_s = np.c_[starts_s, starts_s + rng.uniform(2, 16, _RALLIES)]
    windows = windows_of([Span(*each) for each in spans_s], 40.0 * _RALLIES)
    times_s = np.array([window.start_s + 0.5 for window in windows])
    sketch = Sketch.of(Frames(times_s, rng.choice(vectors, len(times_s)))).to_bytes()

    user, collection = User.objects.create_user("viewer"), Collection.objects.create(name="All")
    SearchSwitch.objects.create(on=True)
    videos = {}
    for _ in range(_MATCHES):
        video = Video.objects.create(collection=collection, title="Match")
        footage = {"video": video, "fingerprint": "footage"}
        analysis = Analysis.objects.create(version=1, duration_s=1, segments=[], count=_RALLIES, **footage)
        Description.objects.create(version=SEARCH_VERSION, revision=analysis.revision, **footage)
        files.folder(video.id, "footage").mkdir(parents=True)
        files.sketch(video.id, "footage").write_bytes(sketch)
        videos[video.id] = spans_s
    search(user, "phrase", videos)
    Phrase.objects.update(vector=phrase.tobytes())

    took_ms = []
    for _ in range(15):
        began = time.process_time()
        assert search(user, "phrase", videos).count
        took_ms.append(1000 * (time.process_time() - began))
    tracemalloc.start()
    search(user, "phrase", videos)
    peak_mb, median_ms = tracemalloc.get_traced_memory()[1] / 1e6, np.median(took_ms)
    name = f"Search of {_MATCHES * _RALLIES:,} rallies, {_MATCHES * len(times_s):,} frames: processor time"
    return [
        Row(name, f"{median_ms:.0f} ms", "under 100 ms", bool(median_ms < 100)),
        Row("  memory at its peak", f"{peak_mb:.0f} MB", "under 20 MB", peak_mb < 20),
        Row("  sketches that it reads", f"{_MATCHES * len(sketch) / 1e6:.0f} MB"),
    ]
