import { type Comparison, DISCREPANCIES, emptyMapping } from '@rowloom/mapping';
import { formatType, present } from '@rowloom/values';
import type { Environment } from '../environment.ts';
import { inExactText } from '../exact-rows.ts';
import { openTrial, withComputation } from '../preview/trial.ts';
import { withReaders } from '../readers.ts';
import { Differences } from './differences.ts';
import { type Choices, pairingOf } from './pairing.ts';
import { describeSides, refuseBrokenRows, type Side, sourceOf, typesOf } from './sides.ts';

export interface CompareQuestion extends Choices {
  readonly new: Side;
  readonly old: Side;
  /** For a side that cannot tell empty text from NULL. */
  readonly isEmptyNull?: boolean;
  /** The most rows to show of each discrepancy. */
  readonly limit: number;
}

/** Reads two tables or files whole, as sources would, and finds where they differ. It writes to neither. */
export async function compareTables(request: CompareQuestion & Environment): Promise<Comparison> {
  const shapes = await describeSides([request.new, request.old], request);
  const pairing = pairingOf(shapes, request);
  const { pairs, key, lone } = pairing;
  const sources = [
    sourceOf(request.new, shapes, pairing, 0),
    sourceOf(request.old, shapes, pairing, 1),
  ] as const;
  const types = pairs.map((pair) => typesOf(pair, shapes));
  const nameOf = ([own, other]: (typeof pairs)[number]): string =>
    (/^column\d+$/.test(own.name) ? other : own).name;
  const load = {
    ...request,
    name: 'comparison',
    mapping: { ...emptyMapping(), nodes: [...sources] },
  };
  const names = sources.map(({ name }) => name);
  return withReaders(request, async (readers) => {
    const trial = await openTrial(load, names, readers);
    return withComputation(
      trial,
      { nodes: new Set(names), taps: new Set(names) },
      async (computation) => {
        await refuseBrokenRows(computation);
        const queries = [
          inExactText(computation, sources[0]),
          inExactText(computation, sources[1]),
        ] as const;
        const differences = new Differences(computation.executor, {
          queries,
          types,
          key,
          isEmptyNull: request.isEmptyNull === true,
        });
        await differences.find();
        const [counts, byColumn] = await differences.counts();
        const rows = await Promise.all(
          DISCREPANCIES.map((one) => differences.rows(one, request.limit)),
        );
        return {
          isEqual: DISCREPANCIES.every((one) => counts[one] === 0) && lone.flat().length === 0,
          key: key.map((at) => nameOf(present(pairs[at]))),
          counts,
          columns: pairs.map((pair, at) => ({
            name: nameOf(pair),
            type: formatType(present(types[at])[0]),
            different: present(byColumn[at]),
          })),
          extraColumns: lone[0],
          missingColumns: lone[1],
          titled: shapes.flatMap(({ name, file }) => ((file?.headerLine ?? 1) > 1 ? name : [])),
          rows: rows.flat(),
        };
      },
    );
  });
}
