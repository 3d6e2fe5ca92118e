"""The largest video that is taken. It loads no decoder, so that pages can state it."""

MAX_HOURS = 12
MAX_PIXELS = 8192 * 4320
