import { FIELD } from '../change-set/fields.ts';
import type { Column, Relation, Stage } from '../plan.ts';

/** A relation that the executor reads, and the columns that it reads from it. */
export type Root = readonly [Relation, readonly string[]];

function names(columns: readonly Column[]): string[] {
  return columns.map(({ name }) => name);
}

/** @param counted relations beside the stage's counts whose rows are counted */
export function rootsOf(stage: Stage, counted: readonly Relation[]): Root[] {
  const identity = [FIELD.read, FIELD.row];
  const onlyCounted = new Set([
    ...counted,
    ...stage.counts.flatMap(({ rows, without }) => (without ? [rows, without] : [rows])),
  ]);
  return [
    ...[...onlyCounted].map((relation): Root => [relation, []]),
    ...stage.reads.map((read): Root => [read.id, [read.ordinal, ...names(read.key)]]),
    ...stage.reads.flatMap((read) =>
      read.narrowings.map(({ source, key }): Root => [source, [key]]),
    ),
    ...stage.badRows.map(({ rows }): Root => [rows, [...identity, FIELD.error]]),
    ...stage.taps.map(
      (tap): Root => [tap.rows, [...identity, FIELD.operation, FIELD.error, ...names(tap.ports)]],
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
          ...names(columns),
        ],
      ],
      ...instances.flatMap(({ rejects }): Root[] =>
        rejects ? [[rejects.rows, [FIELD.row, ...names(rejects.columns)]]] : [],
      ),
    ]),
  ];
}
