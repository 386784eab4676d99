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

/** Fills in what the user has left open: the only database, and a name for the target. */
export function withProposals(
  { source, target }: Tables,
  start: Start,
  databases: readonly string[],
): Tables {
  const isFile = source.connection !== '' && !databases.includes(source.connection);
  const [only = ''] = databases.length === 1 ? databases : [];
  return {
    source: { ...source, connection: source.connection || only },
    target: {
      connection: target.connection || only,
      text: target.isChosen ? target.text : targetFor(source.text, start, isFile),
    },
  };
}
