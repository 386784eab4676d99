import { FIELD, type RowError } from '@rowloom/compiler';
import { MAX_SAMPLE } from '@rowloom/mapping';
import { fields } from '@rowloom/sql';
import { flagOfCode, groupBy, present, ROW_FLAGS, type RowFlag } from '@rowloom/values';
import { badRowsOf, rowFailure, type SourceRow } from './bad-rows.ts';
import type { Computation } from './computation.ts';

interface Outcome extends SourceRow {
  /** Where the row ended. */
  readonly nodes: readonly string[];
  readonly flag?: RowFlag;
  readonly error?: RowError;
}

function keyOf({ read, row }: SourceRow): string {
  return `${read} ${row}`;
}

/** What becomes of each row of a sample: the targets that it reaches, or the error that stops it. */
export class Outcomes {
  readonly #byRow: ReadonlyMap<string, readonly Outcome[]>;

  private constructor(outcomes: readonly Outcome[]) {
    this.#byRow = groupBy(outcomes, keyOf);
  }

  /** @param shown a lookup among these nodes fails the preview if it cannot read its table */
  static async of(computation: Computation, shown: ReadonlySet<string>): Promise<Outcomes> {
    const { changeSets, badRows, reads } = computation.stage;
    const outcomes: Outcome[] = [];
    for (const { arrived, instances } of changeSets) {
      const rows = await computation.rows(arrived, {
        columns: fields(FIELD.read, FIELD.row, FIELD.operation, FIELD.instance),
      });
      for (const [read, row, code, bit] of rows) {
        const { node } = present(instances.find((instance) => instance.bit === Number(bit)));
        outcomes.push({
          read: Number(read),
          row: Number(row),
          nodes: [node],
          flag: flagOfCode(Number(code)),
        });
      }
    }
    for (const sink of badRows) {
      for (const bad of await badRowsOf(computation, sink, MAX_SAMPLE)) {
        const isOfShownRead =
          shown.has(present(reads[bad.read]).node) &&
          sink.nodes.includes(present(reads[bad.read]).node);
        if (reads[bad.read]?.role === 'lookup' || isOfShownRead)
          throw await rowFailure(computation, bad);
        outcomes.push({
          ...bad,
          nodes: sink.nodes.includes(bad.error.node) ? [bad.error.node] : sink.nodes,
        });
      }
    }
    return new Outcomes(outcomes);
  }

  flagsOf(row: SourceRow, nodes: ReadonlySet<string>): RowFlag[] {
    const outcomes = this.#at(row, nodes);
    return ROW_FLAGS.filter((flag) => outcomes.some((outcome) => outcome.flag === flag));
  }

  errorOf(row: SourceRow, nodes: ReadonlySet<string>): RowError | undefined {
    return this.#at(row, nodes).find((outcome) => outcome.error)?.error;
  }

  #at(row: SourceRow, nodes: ReadonlySet<string>): Outcome[] {
    return (this.#byRow.get(keyOf(row)) ?? []).filter((outcome) =>
      outcome.nodes.some((node) => nodes.has(node)),
    );
  }
}
