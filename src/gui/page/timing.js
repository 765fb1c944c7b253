// Time controls: as text, as a fresh clock, and as limits for an engine.
// A side's time is one number of milliseconds, in which the periods of byo-yomi come last.

/**
 * Reads seconds as in `300+3`, with an increment, or `600+3x30`, with three periods of byo-yomi.
 * @param {string | null} text
 * @returns {TimeControl | undefined}
 */
export function readControl(text) {
  const found = /^(\d{1,6}(?:\.\d+)?)\+(?:(\d{1,2})x)?(\d{1,4}(?:\.\d+)?)$/.exec(text ?? "");
  if (!found) return undefined;
  const [main, periods, extra] = found.slice(1).map((number) => Number(number ?? 0));
  const control = { main: Math.round(1000 * main), extra: Math.round(1000 * extra), periods };
  return fullTime(control) > 0 && (extra > 0 || periods === 0) ? control : undefined;
}

/** @param {TimeControl} control */
export const writeControl = ({ main, extra, periods }) =>
  `${main / 1000}+${periods > 0 ? `${periods}x` : ""}${extra / 1000}`;

/** @param {TimeControl} control */
export const fullTime = ({ main, extra, periods }) => main + periods * extra;

/**
 * The time after a move: with the increment, or with the present period full again.
 * @param {TimeControl} control
 * @param {number} left
 */
export function afterMove({ extra, periods }, left) {
  if (periods === 0) return left + extra;
  return left > periods * extra ? left : Math.ceil(left / extra) * extra;
}

/**
 * What a clock shows: the main time or what is left of a period, and the periods.
 * @param {TimeControl} control
 * @param {number} left
 */
export function readingOf({ extra, periods }, left) {
  const main = left - periods * extra;
  if (main > 0 || left <= 0)
    return { time: Math.max(0, main), periods: left > 0 ? periods : 0, isOvertime: false };
  const kept = Math.ceil(left / extra);
  return { time: left - (kept - 1) * extra, periods: kept, isOvertime: true };
}

/**
 * The words for `go`.
 * @param {TimeControl} control
 * @param {number[]} times
 * @param {number} mover
 */
export function limitsOf(control, times, mover) {
  const readings = times.map((left) => readingOf(control, left));
  const [first, second] = readings.map(({ time, isOvertime }) => (isOvertime ? 0 : Math.round(time)));
  const main = `wtime ${first} btime ${second}`;
  if (control.periods === 0) return `${main} winc ${control.extra} binc ${control.extra}`;
  const { time, isOvertime } = readings[mover];
  return `${main} byoyomi ${isOvertime ? Math.ceil(time) : control.extra}`;
}
