import { destination, type Level, type Logger, pino, stdTimeFunctions } from 'pino';

export type LogLevel = Level | 'silent';

/** Lines that nobody reads are dropped beyond this, and never hold the server up. */
const MOST_UNWRITTEN_BYTES = 16 * 2 ** 20;

/** One JSON object to a line, on standard error. */
export function openLog(level: LogLevel): Logger {
  return pino(
    {
      level,
      base: undefined,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
    },
    destination({ dest: 2, sync: false, maxLength: MOST_UNWRITTEN_BYTES }),
  );
}
