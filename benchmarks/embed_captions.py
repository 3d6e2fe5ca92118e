"""Rebuilds the caption vectors that `reelrank.segments.subjects` compares pictures with."""

import safetensors.numpy
import torch
from transformers import AutoTokenizer, SiglipModel

from reelrank.segments.subjects import CAPTION_VECTORS, SIGLIP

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


@torch.inference_mode()
def main() -> None:
    model = SiglipModel.from_pretrained(SIGLIP.repository, revision=SIGLIP.revision)
    tokenizer = AutoTokenizer.from_pretrained(SIGLIP.repository, revision=SIGLIP.revision)
    vectors = {}
    for name, texts in captions().items():
        tokens = tokenizer(texts, padding="max_length", max_length=64, return_tensors="pt")
        directions = torch.nn.functional.normalize(model.text_model(**tokens).pooler_output)
        vectors[name] = (model.logit_scale.exp() * directions).half().numpy()
    safetensors.numpy.save_file(vectors, CAPTION_VECTORS)


if __name__ == "__main__":
    main()
