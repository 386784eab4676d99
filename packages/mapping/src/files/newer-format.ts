import { RowloomError } from '@rowloom/values';
import { FORMAT_VERSION } from './names.ts';

/**
 * The version is found in the text, since a later format may have another syntax. Text without one is of the first.
 * @param what starts the message
 */
export function refuseNewer(text: string, what: string, file?: string): void {
  const version = Number(/"formatVersion"\s*:\s*(\d+)/.exec(text)?.[1] ?? 1);
  if (version <= FORMAT_VERSION) return;
  const message = `${what} was written by a newer Rowloom (format ${version}). Upgrade to open it.`;
  throw new RowloomError('newer-format', message, file === undefined ? {} : { file });
}
