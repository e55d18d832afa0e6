const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const UNITS = [
  [365 * DAY, 'y'],
  [30 * DAY, 'mo'],
  [DAY, 'd'],
  [HOUR, 'h'],
  [MINUTE, 'min'],
] as const;

export function age(time: number, now: number): string {
  const unit = UNITS.find(([length]) => now - time >= length);
  return unit ? `${Math.floor((now - time) / unit[0])} ${unit[1]} ago` : 'just now';
}

/** Midnight, local time. */
export function startOfDay(time: number): number {
  return new Date(time).setHours(0, 0, 0, 0);
}

export function nameOfDay(day: number, now: number): string {
  if (day === startOfDay(now)) return 'Today';
  if (day === startOfDay(startOfDay(now) - 1)) return 'Yesterday';
  return Number.isNaN(day) ? 'Undated' : new Date(day).toDateString();
}
