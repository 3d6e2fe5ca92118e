"""Short phrases as people would type them. They are model-written.

A clip is relevant to a phrase if the pattern is found in its sport, name and description in the manifest.
"""

PHRASES = {
    "tennis": r"^tennis ",
    "badminton": r"^badminton ",
    "table tennis": r"^table tennis ",
    "squash": r"^squash ",
    "padel": r"^padel ",
    "pickleball": r"^pickleball ",
    "football": r"^football ",
    "volleyball": r"^volleyball ",
    "skiing": r"^skiing ",
    "surfing": r"surfing ",
    "parkour": r"^parkour ",
    "skate park": r"skate park|skateboard",
    "ice skating": r"figure skating",
    "somersault": r"somersault",
    "clay court": r"clay|garros",
    "blue court": r"blue",
    "green court": r"green",
    "purple court": r"purple|shanghai",
    "doubles": r"doubles",
    "celebration": r"celebration|reaction|applause",
    "crowd": r"crowd|applause",
    "close-up of a player": r"close up|closeup|close view|close side",
    "player at the net": r"(at|to) the net",
    "serve": r"serve",
    "dive": r"dive",
    "empty court": r"empty",
    "aerial view": r"aerial|drone",
    "title card": r"title card|end card",
    "sports hall": r"\bhall\b|club rally",
    "amateurs playing": r"amateur",
    "man talking to the camera": r"talking head",
    "waves": r"waves",
}

ABSENT = """
    dog, elephant, birthday cake, a red car, horse, aeroplane, pizza, guitar, swimming pool, boxing,
    basketball, golf, fireworks, a wedding, umbrella in the rain, chess, train station, a cat on the court,
    streaker, police officer, campfire, laptop, baby, ice hockey, bowling, forest, kitchen, motorbike,
    rugby scrum, snooker
"""
"""No description names these."""

NONSENSE = """
    asdfgh, qwerty uiop, xzvkq, jjjjjj, blorp fnarg, 12345, zzz, lorem ipsum dolor, the, of and or, wibble,
    kjh kjhsd fkjh, aaaa bbbb, x, mxyzptlk, foo bar, hmmm, 9q8w7e, nevertheless, grlmpf
"""


def listed(text: str) -> list[str]:
    return [item.strip() for item in text.split(",")]
