"""As much of H.264 as MP4 stores it (ISO/IEC 14496-15) as it takes to join two encoders' pictures."""

from dataclasses import dataclass
from typing import Self

_SLICE, _IDR_SLICE, _SPS, _PPS = 1, 5, 7, 8
_HIGH_PROFILE = 100
_SPS_IDS = 32
_HIGH_420_8_BIT = bytes([0xFD, 0xF8, 0xF8, 0])


class Malformed(Exception):
    """The lengths in a header or a packet do not add up."""


def _take(data: bytes, at: int, length_bytes: int) -> tuple[bytes, int]:
    """The unit whose length stands at this byte, and where it ends."""
    end = at + length_bytes + int.from_bytes(data[at : at + length_bytes])
    if not at + length_bytes < end <= len(data):
        raise Malformed
    return data[at + length_bytes : end], end


def _number(data: bytes) -> int:
    """The Exp-Golomb code that these bytes begin with."""
    bits = f"{int.from_bytes(data[:3].ljust(3)):024b}"
    return int(bits[: 2 * (len(bits) - len(bits.lstrip("0"))) + 1], 2) - 1


@dataclass(frozen=True)
class Header:
    """The `avcC` box, with the parameter sets that a player is told of before the first picture."""

    profile: int
    constraints: int
    level: int
    sequences: tuple[bytes, ...]
    pictures: tuple[bytes, ...]

    @classmethod
    def read(cls, data: bytes) -> Self:
        """Only the usual form is taken, in which each unit of a packet has a length of four bytes."""
        if len(data) < 7 or data[0] != 1 or data[4] & 3 != 3:
            raise Malformed
        at, lists = 5, []
        for mask in (0x1F, 0xFF):
            count, at, sets = int.from_bytes(data[at : at + 1]) & mask, at + 1, []
            for _ in range(count):
                unit, at = _take(data, at, 2)
                sets.append(unit)
            lists.append(tuple(sets))
        if not all(lists):
            raise Malformed
        return cls(data[1], data[2], data[3], lists[0], lists[1])

    def __bytes__(self) -> bytes:
        def listed(sets: tuple[bytes, ...], reserved: int) -> bytes:
            return bytes([reserved | len(sets)]) + b"".join(len(unit).to_bytes(2) + unit for unit in sets)

        start = bytes([1, self.profile, self.constraints, self.level, 0xFF])
        end = _HIGH_420_8_BIT if self.profile == _HIGH_PROFILE else b""
        return start + listed(self.sequences, 0xE0) + listed(self.pictures, 0) + end

    @property
    def free_id(self) -> int | None:
        """A number that none of its parameter sets has."""
        used = {_number(unit[4:]) for unit in self.sequences} | {_number(unit[1:]) for unit in self.pictures}
        return min(set(range(_SPS_IDS - 1)) - used, default=None)

    def joined(self, other: "Header") -> "Header":
        return Header(
            max(self.profile, other.profile),
            self.constraints & other.constraints,
            max(self.level, other.level),
            self.sequences + other.sequences,
            self.pictures + other.pictures,
        )


@dataclass(frozen=True)
class Picture:
    """A packet, taken apart."""

    units: tuple[bytes, ...]

    @classmethod
    def read(cls, data: bytes) -> Self:
        at, units = 0, []
        while at < len(data):
            unit, at = _take(data, at, 4)
            units.append(unit)
        return cls(tuple(units))

    def _of(self, *kinds: int) -> list[bytes]:
        return [unit for unit in self.units if unit[0] & 0x1F in kinds]

    @property
    def is_idr(self) -> bool:
        """Nothing after it refers to anything before it, unlike the keyframe of an open group."""
        return bool(self._of(_IDR_SLICE))

    def needs_only(self, header: Header) -> bool:
        """Whether it holds a picture, and no parameter set but those of the header."""
        known = {*header.sequences, *header.pictures}
        return bool(self._of(_SLICE, _IDR_SLICE)) and known.issuperset(self._of(_SPS, _PPS))

    @property
    def slices(self) -> bytes:
        """The packet without parameter sets, or the messages in which cameras note time and place."""
        return b"".join(len(unit).to_bytes(4) + unit for unit in self._of(_SLICE, _IDR_SLICE))
