"""Rebuilds the caption vectors that `reelrank.segments.subjects` compares pictures with."""

import numpy as np
import safetensors.numpy

from reelrank.image_text import SIGLIP_WITH_WORDS, TextHalf
from reelrank.segments.subjects import CAPTION_VECTORS

RACQUET_SPORTS = ("tennis", "badminton", "table tennis", "squash", "padel", "pickleball")
OTHER_SPORTS = """
    football, basketball, volleyball, beach volleyball, handball, ice hockey, field hockey, cricket, baseball,
    rugby, american football, golf, croquet, snooker, bowling, curling, boxing, fencing, martial arts,
    athletics, swimming, gymnastics, figure skating, skiing, snowboarding, surfing, skateboarding, parkour,
    cycling, climbing, motor racing, horse riding, dancing
"""
WIDE_VIEWS = (
    "football",
    "futsal",
    "basketball",
    "volleyball",
    "handball",
    "ice hockey",
    "cricket",
    "snooker",
)
"""These get the very words of play, or the words alone would draw a wide view to a racquet sport."""

NO_SPORT = """
    a television studio, an advertisement, a title card with text, a person talking to the camera, a street,
    a landscape, a room in a home, an animal, children playing, a beach, a concert, a video game
"""


def captions() -> dict[str, list[str]]:
    def listed(text: str) -> list[str]:
        return [item.strip() for item in text.split(",")]

    def played(sports: tuple[str, ...]) -> list[str]:
        return [form.format(s) for s in sports for form in ("a wide view of a {} match", "people playing {}")]

    close_ups = [f"a close-up of a {sport} player" for sport in RACQUET_SPORTS]
    return {
        "play": played(RACQUET_SPORTS),
        "around_play": [*close_ups, "an empty tennis court", "a crowd of spectators"],
        "other": [*(f"a video of {s}" for s in listed(OTHER_SPORTS)), *played(WIDE_VIEWS), *listed(NO_SPORT)],
    }


def main() -> None:
    folder = SIGLIP_WITH_WORDS.required()
    read = TextHalf(folder)
    with safetensors.safe_open(folder / "model.safetensors", "np") as weights:
        scale = np.exp(weights.get_tensor("logit_scale"))
    vectors = {name: (scale * read(texts)).astype(np.float16) for name, texts in captions().items()}
    safetensors.numpy.save_file(vectors, CAPTION_VECTORS)


if __name__ == "__main__":
    main()
