import { type Scalar, sql } from '@rowloom/sql';
import { BIGINT, type Cell, groupBy, STRING } from '@rowloom/values';
import { ref } from './operator-graph.ts';
import type { Measure } from './plan.ts';
import type { StageDraft } from './stage-draft.ts';
import type { Stream } from './stream.ts';

/** No source and no variable has a blank in its name. */
const KEY = 'cut ';

/** A port at which text may be cut to fit. */
export interface Cut {
  readonly stream: Stream;
  /** As `node.port`. */
  readonly place: string;
  readonly isCut: Scalar;
}

/** One for each stream, with a line for each place at which any text was cut. */
export function cutMeasures({ cuts, graph }: StageDraft): Measure[] {
  return [...groupBy(cuts, ({ stream }) => stream)].map(([stream, own], at) => {
    const counts = own.map(({ place, isCut }) => ({
      place,
      sum: graph.define('cut', BIGINT, sql.call('sum', sql.when(isCut, sql.integer(1)))),
    }));
    const lines = counts.map(({ place, sum }) =>
      sql.joined(sql.cast(ref(sum), STRING), sql.text(` ${place}\n`)),
    );
    const text = graph.define('cuts', STRING, sql.call('concat', sql.text(''), ...lines));
    const totals = graph.aggregate(
      stream.relation(),
      [],
      counts.map(({ sum }) => sum),
    );
    return { key: KEY + at, rows: graph.project(totals, [text]), column: text.name };
  });
}

export function cutsIn(measures: ReadonlyMap<string, Cell>): { place: string; count: number }[] {
  return [...measures]
    .filter(([key]) => key.startsWith(KEY))
    .flatMap(([, text]) => [...(text ?? '').matchAll(/^(\d+) (.+)$/gm)])
    .map(([, count, place = '']) => ({ place, count: Number(count) }));
}
