// Which rallies fit in the time that the viewer has.

const TIMES_S = [15, 30, ...[1, 2, 3, 4, 5, 7, 10, 15, 20, 25, 30, 40, 50, 60, 75, 90, 120].map((minutes) => 60 * minutes)];

/** The slider's first stop and its last two, as times that sort with the others. */
export const [BEST, EVERY, WHOLE] = [0, 1e8, 1e9];

export const total = (lengths) => lengths.reduce((sum, length) => sum + length, 0);

/** The times that choose more than the best and less than all. Without `lengths` it gives them all, which tells nothing. */
export const stopsFor = (lengths) => [BEST, ...TIMES_S.filter((time) => !lengths || (lengths[0] < time && time < total(lengths))), EVERY];

/** Of lengths from the best down, the indices of each that still fits. If none does, the best alone. */
export function fitting(lengths, seconds) {
  let left = seconds;
  const indices = [...lengths.keys()].filter((index) => lengths[index] <= left && (left -= lengths[index]) >= 0);
  return indices.length ? indices : [...lengths.keys()].slice(0, 1);
}
