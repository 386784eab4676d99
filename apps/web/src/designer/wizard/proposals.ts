import type { Start } from './start-choice.tsx';
import type { Tables } from './tables-step.tsx';

function targetFor(source: string, start: Start): string {
  const table = source.split('.').at(-1);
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
  const [only = ''] = databases.length === 1 ? databases : [];
  return {
    source: { ...source, connection: source.connection || only },
    target: {
      connection: target.connection || only,
      text: target.isChosen ? target.text : targetFor(source.text, start),
    },
  };
}
