import { countOf, RowloomError } from '@rowloom/values';
import { RateLimiterMemory } from 'rate-limiter-flexible';
import { TOO_MANY_ATTEMPTS } from '../refusals.ts';

const WINDOW_SECONDS = 15 * 60;

/** The narrowest first, so that a guesser uses up their own tries long before those of the name or the address. */
const LIMITS = [
  { points: 5, keyOf: (name: string, address: string) => `${name} ${address}` },
  { points: 50, keyOf: (_name: string, address: string) => address },
  { points: 100, keyOf: (name: string) => name },
];

/** Counts wrong passwords. A try is counted before it is checked, so that many at once get no further. */
export class Attempts {
  readonly #limits = LIMITS.map(({ points, keyOf }) => ({
    keyOf,
    limiter: new RateLimiterMemory({ points, duration: WINDOW_SECONDS }),
  }));

  /** @param check fails if the password is wrong */
  async make<Result>(name: string, address: string, check: () => Promise<Result>): Promise<Result> {
    for (const { limiter, keyOf } of this.#limits)
      await limiter.consume(keyOf(name, address)).catch(({ msBeforeNext }) => {
        const wait = countOf(Math.ceil(msBeforeNext / 60_000), 'minute');
        throw new RowloomError(
          TOO_MANY_ATTEMPTS,
          `Too many wrong passwords. Try again in ${wait}.`,
        );
      });
    const result = await check();
    for (const { limiter, keyOf } of this.#limits) await limiter.reward(keyOf(name, address));
    return result;
  }
}
