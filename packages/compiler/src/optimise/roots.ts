import { FIELD } from '../change-set/fields.ts';
import { namesOf } from '../operator-graph.ts';
import type { Origin, Relation, Stage } from '../plan.ts';

/** A relation that the executor reads, and the columns that it reads from it. */
export type Root = readonly [Relation, readonly string[]];

/** @param counted relations beside the stage's counts whose rows are counted */
export function rootsOf(stage: Stage<unknown>, counted: readonly Relation[]): Root[] {
  const identity = [FIELD.origin, FIELD.row];
  const onlyCounted = new Set([
    ...counted,
    ...stage.counts.flatMap(({ rows, without }) => (without ? [rows, without] : [rows])),
  ]);
  return [
    ...[...onlyCounted].map((relation): Root => [relation, []]),
    ...stage.reads.map((read): Root => [read.id, [read.ordinal]]),
    ...stage.reads.flatMap((read) =>
      read.narrowings.map(({ source, key }): Root => [source, [key]]),
    ),
    ...stage.measures.map(({ rows, column }): Root => [rows, [column]]),
    ...stage.badRows.map(({ rows }): Root => [rows, [...identity, FIELD.error]]),
    ...stage.taps.map(
      (tap): Root => [
        tap.rows,
        [...identity, FIELD.operation, FIELD.error, FIELD.missed, ...namesOf(tap.ports)],
      ],
    ),
    ...stage.changeSets.flatMap(({ arrived, net, columns, instances }): Root[] => [
      [arrived, [...identity, FIELD.operation, FIELD.instance]],
      [
        net,
        [
          ...identity,
          FIELD.operation,
          FIELD.instance,
          FIELD.instances,
          FIELD.optional,
          FIELD.lastOrigin,
          FIELD.lastRow,
          ...namesOf(columns),
        ],
      ],
      ...instances.flatMap(({ rejects }): Root[] =>
        rejects ? [[rejects.rows, [...identity, ...namesOf(rejects.columns)]]] : [],
      ),
    ]),
  ];
}

/** What is read only to name a row, or to follow it in a preview. */
export function lineageOf(origins: readonly Origin[]): Root[] {
  return origins.flatMap(({ rows, ordinal, key, parents }): Root[] => [
    ...(key ? [[rows, [ordinal, ...namesOf(key)]] as const] : []),
    ...parents.map((parent): Root => [parent.pairs, [ordinal, parent.ordinal]]),
  ]);
}
