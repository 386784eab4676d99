import type { Start } from './start-choice.tsx';
import type { Tables } from './tables-step.tsx';

function fileStem(name: string): string {
  return name
    .replace(/\..*/, '')
    .replace(/[^\p{L}\p{N}]+/gu, '_')
    .replace(/^_|_$/g, '');
}

function targetFor(source: string, start: Start, isFile: boolean): string {
  const table = isFile ? fileStem(source) : source.split('.').at(-1);
  if (!table) return '';
  if (start === 'copy' || start === 'append') return `${table}_copy`;
  return `${start === 'fact' ? 'fact' : 'dim'}_${table}`;
}

/** Fills in what the user has left open: the only connection, and a name for the target. Only a copy writes a file. */
export function withProposals(
  { source, target }: Tables,
  start: Start,
  databases: readonly string[],
  folders: readonly string[],
): Tables {
  const [only = '', other] = databases.length > 0 ? databases : folders;
  const usual = other === undefined ? only : '';
  const [from, wanted] = [source.connection || usual, target.connection || usual];
  const isRefused = folders.includes(wanted) && start !== 'copy';
  const to = isRefused ? '' : wanted;
  const stem = targetFor(source.text, start, folders.includes(from));
  const proposed = stem && folders.includes(to) ? `${stem}.csv` : stem;
  return {
    source: { ...source, connection: from },
    target: { connection: to, text: target.isChosen && !isRefused ? target.text : proposed },
  };
}
