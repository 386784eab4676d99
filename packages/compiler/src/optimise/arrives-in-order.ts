import type { Relation, Stage } from '../plan.ts';

/** Whether the rows of a relation come in the order of a column without being sorted. Joins and windows lose it. */
export function arrivesInOrder(stage: Stage, relation: Relation, column: string): boolean {
  const operator = stage.operators.find(({ id }) => id === relation);
  switch (operator?.kind) {
    case 'scan':
      return stage.reads.some(({ id, ordinal }) => id === relation && ordinal === column);
    case 'filter':
      return arrivesInOrder(stage, operator.input, column);
    case 'materialise':
      return operator.numbering
        ? operator.numbering.ordinal === column
        : arrivesInOrder(stage, operator.input, column);
    case 'project': {
      const value = operator.definitions.find(({ name }) => name === column)?.value;
      if (value && value.kind !== 'column') return false;
      return arrivesInOrder(stage, operator.input, value?.name ?? column);
    }
    default:
      return false;
  }
}
