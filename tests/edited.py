"""A tiny match on one unchanging court, and edits of it."""

import av
import cv2
import numpy as np

FPS = 20
WIDTH, HEIGHT = 160, 90


def play(seed):
    """The picture at any time. Only two small players differ from seed to seed."""
    ground = np.random.default_rng(0).uniform(70, 130, (6, 10))
    court = cv2.resize(ground, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC).astype(np.uint8)
    cv2.rectangle(court, (25, 15), (135, 78), 220)
    cv2.line(court, (15, 45), (145, 45), 200)
    places = np.random.default_rng(seed).uniform(0, 1, (4, 300))

    def picture(time_s):
        frame = court.copy()
        at = [np.interp(time_s, np.arange(300) * 0.9, each) for each in places]
        for x, y in ((55 + 50 * at[0], 20 + 18 * at[1]), (50 + 60 * at[2], 52 + 18 * at[3])):
            cv2.ellipse(frame, (int(16 * x), int(16 * y)), (40, 80), 0, 0, 360, 15, -1, cv2.LINE_AA, 4)
        return frame

    return picture


def clip(picture, start_s, end_s, speed=1.0, fps=FPS):
    return [picture(time_s) for time_s in np.arange(start_s, end_s, speed / fps)]


def write(path, frames, fps=FPS):
    height, width = frames[0].shape
    with av.open(str(path), "w", "mp4") as file:
        options = {"preset": "ultrafast", "crf": "26", "threads": "1"}
        stream = file.add_stream("libx264", rate=fps, width=width, height=height, options=options)
        for frame in frames:
            file.mux(stream.encode(av.VideoFrame.from_ndarray(np.ascontiguousarray(frame), "gray")))
        file.mux(stream.encode())
    return path
