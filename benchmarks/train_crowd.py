"""Rebuild the crowd network's weights from synthetic sound and the freely licensed clips.

python -m benchmarks.train_crowd --data DATA
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from safetensors.torch import save_file
from scipy.ndimage import uniform_filter1d
from scipy.signal import resample
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, logsigmoid

from benchmarks import sound_synthesis as synth
from benchmarks.report import data_folder, options
from benchmarks.sound_data import is_cheer, read_sound, sound_clips
from benchmarks.sound_synthesis import LENGTH, TIMES_S, amplitude, unit
from reelrank.features.crowd import WEIGHTS, CrowdNetwork, crowd_cues
from reelrank.features.sound_frames import HOP, Singles
from reelrank.features.spectrum import spectrum_of
from reelrank.records import Floats

CREDITS = WEIGHTS.with_name("crowd_credits.tsv")
SCENES = 18000
STEPS = 8000
Bank = dict[str, list[Singles]]


def excerpt(rng: Generator, clips: list[Singles], slowest: float = 0.8, fastest: float = 1.25) -> Floats:
    """A looped piece of one clip, played at another speed."""
    clip = clips[rng.integers(len(clips))]
    length = int(LENGTH * synth.log_uniform(rng, slowest, fastest)) // 4096 * 4096
    return unit(resample(clip.take(rng.integers(len(clip)) + np.arange(length), mode="wrap"), LENGTH))


def loud_part(clip: Singles) -> Singles:
    """A cheer without the silence and the fade around it."""
    energy = uniform_filter1d(clip**2, 4000)
    loud = np.flatnonzero(energy > energy.max() / 20)
    return clip[loud[0] : loud[-1]]


def source_bank(rng: Generator, data: Path) -> Bank:
    clips = [(clip, read_sound(data / "sounds" / clip["file"])) for clip in sound_clips(data)["train"]]
    cheers = [loud_part(sound) for clip, sound in clips if is_cheer(clip)]
    speech = [sound for clip, sound in clips if clip["class"] == "speech"]
    murmurs = [sound for clip, sound in clips if clip["class"] == "crowd_murmur"]
    others = [sound for clip, sound in clips if not is_cheer(clip) and clip["class"] != "speech"]

    def murmur(rng: Generator) -> Floats:
        """A room full of talk, which distance and raised voices rob of its bass."""
        talk = np.sum(
            [excerpt(rng, speech, 0.9, 1.3) for _ in range(int(synth.log_uniform(rng, 3, 20)))], axis=0
        )
        return synth.filtered(talk, synth.resonance(synth.HZ, synth.log_uniform(rng, 300, 1000), 1000))

    makers: dict[str, tuple[Callable[[Generator], Floats], int]] = {
        "recorded cheer": (lambda rng: excerpt(rng, cheers, 0.7, 1.35), 150),
        "applause": (synth.applause, 150),
        "shouting": (synth.shouting, 120),
        "roar": (synth.roar, 80),
        "whistles": (synth.whistles, 30),
        "speech": (lambda rng: excerpt(rng, speech, 0.9, 1.7), 400),
        "murmur": (murmur, 200),
        "recorded murmur": (lambda rng: excerpt(rng, murmurs, 0.85, 1.45), 100),
        "other": (lambda rng: excerpt(rng, others), 500),
        "play": (synth.play, 200),
        "quick play": (synth.quick_play, 100),
        "traffic": (synth.traffic, 100),
        "noise": (synth.noise, 150),
        "chords": (synth.chords, 60),
    }
    bank: Bank = {}
    for name, (make, count) in makers.items():
        wet_share = {"speech": 0.25, "other": 0.25, "recorded cheer": 0.25, "noise": 0.0}.get(name, 0.85)
        sounds = (make(rng) for _ in range(count))
        bank[name] = [
            synth.recoloured(rng, synth.in_room(rng, sound) if rng.random() < wet_share else sound).astype(
                "f"
            )
            for sound in sounds
        ]
    return bank


def scene(rng: Generator, bank: Bank) -> tuple[Tensor, Tensor]:
    """The cues of five seconds of mixed sound, and what the network should say of each frame."""

    def draw(name: str, low_db: float, high_db: float) -> Singles:
        sound = np.roll(bank[name][rng.integers(len(bank[name]))], rng.integers(LENGTH))
        return sound * np.float32(amplitude(rng.uniform(low_db, high_db)))

    def swell() -> Singles:
        if rng.random() < 0.4:
            return np.ones(LENGTH, np.float32)
        start_s = rng.uniform(-3, 3.5)
        times_s = start_s + np.cumsum(
            [0, rng.uniform(0.03, 0.8), rng.uniform(1, 4), synth.log_uniform(rng, 0.1, 4)]
        )
        return np.repeat(np.interp(TIMES_S[::64], times_s, (0, 1, 1, 0)).astype(np.float32) ** 2, 64)

    rest = draw(rng.choice(["noise", "traffic", "murmur"]), -50, -12)
    for name, chance in (
        ("play", 0.2),
        ("other", 0.3),
        ("murmur", 0.2),
        ("recorded murmur", 0.12),
        ("quick play", 0.08),
        ("traffic", 0.1),
        ("noise", 0.1),
        ("chords", 0.05),
    ):
        if rng.random() < chance:
            rest += draw(name, -10, 3) * swell()
    voice = draw("speech", -10, 20) * swell() * (rng.random() < 0.45)
    crowd = np.zeros(LENGTH, np.float32)
    if rng.random() < 0.45:
        kinds = ["recorded cheer", "applause", "shouting", "roar"]
        crowd += draw(rng.choice(kinds, p=(0.35, 0.3, 0.25, 0.1)), 0, 0)
        for name in (*kinds, "whistles"):
            if rng.random() < 0.25:
                crowd += draw(name, -18, -2)
        crowd *= swell() * np.float32(amplitude(rng.uniform(-12, 15)))

    cheering, spoken, other = (
        uniform_filter1d(np.square(part, dtype=float).reshape(-1, HOP).mean(1), 15).clip(min=1e-12)
        for part in (crowd, voice, rest)
    )
    # A crowd counts from about 8 dB under other sounds, and from 21 dB under a voice, which has gaps.
    audible = (cheering / (cheering + other + spoken / 20) - 0.05) / 0.2
    targets = np.array([audible.clip(0, 1), cheering / (cheering + other + spoken)], np.float32)
    return crowd_cues(spectrum_of(crowd + voice + rest)), torch.from_numpy(targets)


def loss(logits: Tensor, targets: Tensor) -> Tensor:
    # Cross-entropy hardly tells a share of 1% from one of 5%, which is the crowd's level behind a voice.
    misjudged = (logsigmoid(logits[:, 1]) - targets[:, 1].log()).abs() * targets[:, 0]
    return binary_cross_entropy_with_logits(logits, targets) + 0.1 * misjudged.mean()


def fit(cues: Tensor, targets: Tensor) -> CrowdNetwork:
    network = CrowdNetwork()
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, total_steps=STEPS)
    for _ in range(STEPS):
        batch = torch.randint(len(cues), (32,))
        optimiser.zero_grad()
        loss(network(cues[batch]), targets[batch]).backward()
        optimiser.step()
        schedule.step()
    return network


def write_credits(data: Path) -> None:
    columns = ("credit", "licence", "source_repo", "path")
    rows = [columns, *(tuple(clip[name] for name in columns) for clip in sound_clips(data)["train"])]
    CREDITS.write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")


def main() -> None:
    args = options(__doc__).parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(args.seed)
    rng = np.random.default_rng(args.seed)
    bank = source_bank(rng, data_folder(args))
    cues, targets = zip(*(scene(rng, bank) for _ in range(SCENES)), strict=True)
    save_file(fit(torch.stack(cues), torch.stack(targets)).state_dict(), WEIGHTS)
    write_credits(data_folder(args))
    print(f"Wrote {WEIGHTS} and {CREDITS}")


if __name__ == "__main__":
    main()
