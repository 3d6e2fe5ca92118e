"""A tiny SigLIP that knows three colours, and videos in those colours."""

import functools
import tempfile
from pathlib import Path

import av
import numpy as np

from library.models import Analysis
from library.playback import fingerprint
from reelrank.image_text import SIGLIP
from reelrank.search.frames import WIDTH

COLOURS = {"red": (255, 0, 0), "green": (0, 255, 0), "blue": (0, 0, 255)}


@functools.cache
def _folder():
    import tokenizers
    import torch
    from transformers import SiglipConfig, SiglipModel

    small = {"intermediate_size": 1, "num_attention_heads": 1}
    text = {"vocab_size": 8, "hidden_size": 8, "num_hidden_layers": 1, "projection_size": WIDTH}
    vision = {"hidden_size": WIDTH, "num_hidden_layers": 0, "image_size": 8, "patch_size": 8}
    model = SiglipModel(SiglipConfig(text_config=text | small, vision_config=vision | small))
    # Attention with no weights averages its inputs. Each sense is a pair of opposites, to pass a layer norm.
    senses = torch.kron(torch.eye(4), torch.tensor([[1.0, -1.0]]))
    with torch.no_grad():
        for name, weights in model.named_parameters():
            weights.fill_("norm" in name and name.endswith("weight"))
        reading, seeing = model.text_model, model.vision_model
        reading.embeddings.token_embedding.weight[:4] = senses
        attention, pooling = reading.encoder.layers[0].self_attn, seeing.head.attention
        for layer in (attention.v_proj, attention.out_proj, reading.head, pooling.out_proj):
            torch.nn.init.eye_(layer.weight)
        torch.nn.init.eye_(pooling.in_proj_weight[2 * WIDTH :])
        seeing.embeddings.patch_embedding.weight[:8] = senses[:3].T[:, :, None, None]

    folder = tempfile.TemporaryDirectory(prefix="reelrank-tests-")
    own = Path(folder.name, Path(SIGLIP.repository).name)
    model.save_pretrained(own)
    words = {word: number for number, word in enumerate([*COLOURS, "<unk>", "</s>", "in", "a", "match"])}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordLevel(words, "<unk>"))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    tokenizer.save(str(own / "tokenizer.json"))
    return folder


def use_stand_in(monkeypatch):
    monkeypatch.setenv("REELRANK_WEIGHTS", _folder().name)


def write_colours(path, duration_s, **stretches):
    """Grey, but for each colour's (start, end)."""
    with av.open(path, "w", "mp4") as file:
        stream = file.add_stream("libx264", rate=4, width=64, height=36, options={"g": "8"})
        for number in range(int(4 * duration_s)):
            shown = [COLOURS[name] for name, (start, end) in stretches.items() if start <= number / 4 < end]
            pixels = np.full((36, 64, 3), shown[0] if shown else 90, np.uint8)
            file.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, "rgb24")))
        file.mux(stream.encode())


def coloured(visitor, title="Final", audience="private", **stretches):
    """A video in the library with rallies from 5 to 15 s, 35 to 45 s and 65 to 75 s."""
    video = visitor.stock(title=title, rallies=3, audience=audience)
    recolour(video, **stretches)
    return video


def recolour(video, **stretches):
    write_colours(video.source.path, 90, **stretches)
    for rows in (video.sources, Analysis.objects.filter(video=video)):
        rows.update(fingerprint=fingerprint(video.source.path))
