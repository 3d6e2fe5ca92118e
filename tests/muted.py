"""A video without its sound is analysed in a second, since no network has to be loaded."""

import av


def muted(video, path):
    with av.open(video) as source, av.open(path, "w") as file:
        picture = file.add_stream_from_template(source.streams.video[0])
        for packet in source.demux(video=0):
            if packet.dts is not None:
                packet.stream = picture
                file.mux(packet)
    return path
