/** Microseconds since 1970 in UTC. */
export type Instant = bigint;

const MICROS_PER_SECOND = 1_000_000n;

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

/** Reads `YYYY-MM-DD HH:MM:SS[.ffffff]` as UTC. Undefined for anything else. */
export function parseInstant(text: string): Instant | undefined {
  const match = /^(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d)(?:\.(\d{1,6}))?(?:Z|\+00)?$/.exec(text);
  const milliseconds = match ? Date.parse(`${match[1]}T${match[2]}Z`) : Number.NaN;
  if (Number.isNaN(milliseconds)) return undefined;
  const fraction = BigInt((match?.[3] ?? '').padEnd(6, '0'));
  return BigInt(milliseconds / 1000) * MICROS_PER_SECOND + fraction;
}
