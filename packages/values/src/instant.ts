/** Microseconds since 1970 in UTC. */
export type Instant = bigint;

export function instantOf(milliseconds: number): Instant {
  return BigInt(milliseconds) * 1000n;
}

/** The step between two values of a timestamp with this many digits after the second. */
export function tickOf(precision: number): bigint {
  return 10n ** BigInt(6 - precision);
}

export function cutInstant(instant: Instant, precision: number): Instant {
  const tick = tickOf(precision);
  return instant - (((instant % tick) + tick) % tick);
}

export function formatInstant(instant: Instant): string {
  const second = cutInstant(instant, 0);
  const whole = new Date(Number(second / 1000n)).toISOString().slice(0, 19).replace('T', ' ');
  return `${whole}.${String(instant - second).padStart(6, '0')}`;
}

/** Reads `YYYY-MM-DD HH:MM:SS[.ffffff][offset]`, as UTC if it has no offset. Undefined for anything else. */
export function parseInstant(text: string): Instant | undefined {
  const pattern =
    /^(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d)(?:\.(\d{1,6})\d*)?(?:Z|([+-]\d\d):?(\d\d)?)?$/;
  const [, day, time, fraction = '', hours = '+00', minutes = '00'] = pattern.exec(text) ?? [];
  const milliseconds = day ? Date.parse(`${day}T${time}${hours}:${minutes}`) : Number.NaN;
  return Number.isNaN(milliseconds)
    ? undefined
    : instantOf(milliseconds) + BigInt(fraction.padEnd(6, '0'));
}
