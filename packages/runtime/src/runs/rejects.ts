import { createReadStream, existsSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import type {
  Grid,
  Page,
  PageQuestion,
  Reject,
  RejectRow,
  RunReport,
  TaskReport,
} from '@rowloom/mapping';
import { PRIVATE_FOLDER, type Project } from '@rowloom/project';
import { type Cell, RowloomError } from '@rowloom/values';
import { stringify } from 'csv-stringify';

const HEADS = ['Node', 'Reason', 'Source', 'Source row'];
const NUMBER = /^[+-]?\d+(?:\.\d+)?(?:e[+-]?\d+)?$/i;

/** The project may have been moved, or restored in another folder, since a report was written. */
function placeIn({ root }: Project, path: string): string {
  const parts = path.split(/[\\/]/);
  return join(root, ...parts.slice(parts.lastIndexOf(PRIVATE_FOLDER)));
}

/** The rejects of one task of a run or a plan or, if none is named, of all its tasks. */
export class RejectedRows {
  readonly #tasks: readonly Required<Pick<TaskReport, 'name' | 'rejectFile'>>[];

  constructor(project: Project, { tasks, runId }: RunReport, task?: string) {
    if (task !== undefined && !tasks.some(({ name }) => name === task))
      throw new RowloomError('not-found', `${runId} has no task ${task}.`);
    this.#tasks = tasks.flatMap(({ name, rejectFile }) =>
      rejectFile && name === (task ?? name)
        ? { name, rejectFile: placeIn(project, rejectFile) }
        : [],
    );
    if (!this.#tasks.every(({ rejectFile }) => existsSync(rejectFile)))
      throw new RowloomError('not-found', 'These rejected rows are no longer kept.');
  }

  async page({ search = '', offset, limit }: PageQuestion): Promise<Page<RejectRow>> {
    const wanted = search.toLowerCase();
    const found: Reject[] = [];
    const names = new Set<string>();
    let total = 0;
    for await (const reject of this.#all()) {
      for (const name in reject.values) names.add(name);
      const cells = wanted ? cellsOf(reject, Object.keys(reject.values)) : [];
      if (wanted && !cells.some((cell) => cell?.toLowerCase().includes(wanted))) continue;
      if (total++ >= offset && found.length < limit) found.push(reject);
    }
    const columns: Grid['columns'] = [...HEADS, ...names].map((name) => ({ name, type: '' }));
    return {
      columns,
      rows: found.map((reject) => ({
        values: cellsOf(reject, [...names]),
        question: { node: reject.at, values: reject.values },
      })),
      total,
    };
  }

  /** Text that a spreadsheet would take for a formula gets an apostrophe before it. */
  async csv(): Promise<Readable> {
    const names = new Set<string>();
    for await (const { values } of this.#all()) for (const name in values) names.add(name);
    const all = this.#all();
    async function* records(): AsyncGenerator<Cell[]> {
      yield [...HEADS, ...names];
      for await (const reject of all) yield cellsOf(reject, [...names]);
    }
    const cast = {
      string: (value: string) => ({
        value,
        escape_formulas: !NUMBER.test(value),
        quoted: !NUMBER.test(value),
      }),
    };
    return Readable.from(records()).compose(stringify({ bom: true, cast }));
  }

  async *#all(): AsyncGenerator<Reject> {
    for (const { name, rejectFile } of this.#tasks) {
      for await (const line of createInterface({ input: createReadStream(rejectFile) })) {
        const reject: Reject = JSON.parse(line);
        yield this.#tasks.length > 1 ? { ...reject, node: `${name}: ${reject.node}` } : reject;
      }
    }
  }
}

function cellsOf({ node, reason, source, row, values }: Reject, names: readonly string[]): Cell[] {
  const own = names.map((name) => (Object.hasOwn(values, name) ? (values[name] ?? null) : null));
  return [node, reason, source ?? null, row === undefined ? null : String(row), ...own];
}
