import { RowloomError } from '@rowloom/values';

export const CANCELLED = 'cancelled';

/** A signal of one's own, so that no one signal has a listener for each of thousands of tasks. */
export function following(signal: AbortSignal): AbortSignal {
  return AbortSignal.any([signal]);
}

export async function within<T>(
  seconds: number | undefined,
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const expire = (): void =>
    controller.abort(
      new RowloomError('timed-out', `It was stopped after ${seconds} s, which is its time limit.`),
    );
  const timer = seconds === undefined ? undefined : setTimeout(expire, seconds * 1000);
  try {
    return await work(AbortSignal.any([signal, controller.signal]));
  } finally {
    clearTimeout(timer);
  }
}

/** Ends early if the signal aborts. */
export function pause(seconds: number, given: AbortSignal): Promise<void> {
  const signal = following(given);
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, signal.aborted ? 0 : seconds * 1000);
    signal.addEventListener('abort', () => {
      clearTimeout(timer);
      resolve();
    });
  });
}
