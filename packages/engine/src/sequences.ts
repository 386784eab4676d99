import type { SequencePlan } from '@rowloom/compiler';
import { DATABASE_MISSING, readState, writeState } from '@rowloom/connectors';
import { sequenceStateName } from '@rowloom/mapping';
import type { Bindings, TableName } from '@rowloom/sql';
import { codeOf, present, RowloomError } from '@rowloom/values';
import type { Computation } from './computation.ts';
import type { Environment } from './environment.ts';
import type { Reader, Readers } from './readers.ts';
import type { Claim, Writers } from './writers.ts';

interface Counter {
  next: bigint;
  /** It has given out values, and is to go on from there in the next run. */
  isToSave: boolean;
  /** The tables beside which it is kept, in every stage so far. */
  readonly tables: SequencePlan['tables'];
  readonly isShared: boolean;
}

/** What a sequence had to start above. */
export interface SequenceStart {
  readonly sequence: SequencePlan;
  readonly floors: string;
  /** The name that its mapping's state goes by. */
  readonly mapping?: string;
}

/** Where a sequence is to go on in the next run. */
export interface SequenceEnd extends Pick<Counter, 'tables' | 'isShared'> {
  /** Its name in the state. */
  readonly name: string;
  readonly next: string;
}

/** Stands for a shared counter in the default schema of a database, where every mapping finds it. */
function counterTable(shared: string): TableName {
  return { name: `rowloom_sequence_${shared}` };
}

function homesOf({ tables, shared }: SequencePlan): SequencePlan['tables'] {
  if (shared === undefined) return tables;
  const connections = new Set(tables.map(({ connection }) => connection));
  const table = counterTable(shared);
  return [...tables, ...[...connections].map((connection) => ({ connection, table, keys: [] }))];
}

/** Loads into different tables must not draw from one counter at once. */
export function counterClaims(
  sequences: readonly { readonly shared?: string }[],
  targets: readonly { readonly name: string; readonly connection: string }[],
): Claim[] {
  return sequences.flatMap(({ shared }) => {
    if (shared === undefined) return [];
    const table = counterTable(shared).name;
    return targets.map(({ name, connection }) => ({ connection, target: { name, table } }));
  });
}

/**
 * Saves each next value beside all the tables that its sequence leads to. Returns those that the
 * project is to keep, since no database can. It keeps the shared ones in any case.
 */
export async function saveSequences(
  ends: readonly SequenceEnd[],
  writers: Writers,
): Promise<Record<string, string>> {
  const unsaved: Record<string, string> = {};
  for (const { name, next, tables, isShared } of ends) {
    for (const { connection, table } of tables) {
      const session = writers.sessionOf(connection);
      const isKept = session && (await writeState(session, table, new Map([[name, next]])));
      if (!isKept && !isShared) unsaved[name] = next;
    }
  }
  return unsaved;
}

export function sharedEnds(ends: readonly SequenceEnd[]): Record<string, string> | undefined {
  const entries = ends.filter(({ isShared }) => isShared).map(({ name, next }) => [name, next]);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** The sequences of one run or preview. */
export class Sequences {
  readonly starts: SequenceStart[] = [];
  readonly #mapping: string;
  readonly #savedState: Environment['savedState'];
  readonly #readers: Readers;
  readonly #writers: Writers | undefined;
  /** By their names in the state. */
  readonly #counters = new Map<string, Counter>();

  constructor(mapping: string, { savedState }: Environment, readers: Readers, writers?: Writers) {
    this.#mapping = mapping;
    this.#savedState = savedState;
    this.#readers = readers;
    this.#writers = writers;
  }

  /** The parameters that say where each sequence of a stage starts. */
  async start({ plan }: Computation): Promise<Bindings> {
    const firsts = new Map<string, string>();
    for (const sequence of plan.sequences) {
      const earlier = this.#counters.get(this.#stateName(sequence));
      const found = await this.#floors(sequence);
      this.starts.push({ sequence, floors: found.join(), mapping: this.#mapping });
      const floors = [earlier?.next ?? BigInt(sequence.start), ...found];
      const next = onStep(present(floors.sort((a, b) => Number(b - a))[0]), sequence);
      const tables = [...(earlier?.tables ?? []), ...homesOf(sequence)];
      const isShared = sequence.shared !== undefined;
      this.#counters.set(this.#stateName(sequence), {
        isToSave: false,
        ...earlier,
        next,
        tables,
        isShared,
      });
      firsts.set(sequence.parameter, String(next));
    }
    return firsts;
  }

  /** Moves each sequence past the values that a stage took. */
  async advance(computation: Computation): Promise<void> {
    const { sequences } = computation.plan;
    const sizes = await computation.sizes(sequences.flatMap(({ draws }) => draws));
    for (const sequence of sequences) {
      const { draws, increment, persistent } = sequence;
      const counter = present(this.#counters.get(this.#stateName(sequence)));
      const drawn = draws.reduce((total, rows) => total + (sizes.get(rows) ?? 0), 0);
      counter.next += BigInt(drawn) * BigInt(increment);
      counter.isToSave ||= persistent && drawn > 0;
    }
  }

  ends(): SequenceEnd[] {
    return [...this.#counters].flatMap(([name, { next, isToSave, tables, isShared }]) =>
      isToSave ? { name, next: String(next), tables, isShared } : [],
    );
  }

  /** The first sequence that would no longer start where it did. */
  async firstMoved(starts: readonly SequenceStart[]): Promise<string | undefined> {
    for (const { sequence, floors } of starts)
      if ((await this.#floors(sequence)).join() !== floors) return sequence.node;
    return undefined;
  }

  #stateName({ node, shared }: SequencePlan): string {
    return sequenceStateName(this.#mapping, { name: node, shared });
  }

  /**
   * A sequence starts where it left off, and above every value of a key that it feeds. It may have
   * no saved value because it was renamed, and so then starts above all that it feeds.
   */
  async #floors(sequence: SequencePlan): Promise<bigint[]> {
    const name = this.#stateName(sequence);
    const floors: bigint[] = [];
    const resume = (text: string | undefined): void => {
      if (sequence.persistent && text !== undefined)
        floors.push(wholeNumber(text, sequence, 'Its saved value'));
    };
    resume(this.#savedState?.[name]);
    for (const { connection, table } of homesOf(sequence))
      await this.#asking(connection, async (session) =>
        resume((await readState(session, table, [name])).get(name)),
      );
    const isUnsaved = sequence.persistent && floors.length === 0;
    for (const { connection, table, keys, others = [] } of sequence.tables) {
      for (const column of isUnsaved ? [...keys, ...others] : keys)
        await this.#asking(
          connection,
          async (session) => void floors.push(...(await above(session, table, column, sequence))),
        );
    }
    return floors;
  }

  /** A folder, or a database that is yet to be created, has nothing to ask. */
  async #asking(connection: string, work: (session: Reader) => Promise<void>): Promise<void> {
    const locked = this.#writers?.sessionOf(connection);
    if (locked) return work(locked);
    await this.#readers.with(connection, work).catch((error) => {
      if (codeOf(error) !== DATABASE_MISSING && codeOf(error) !== 'wrong-connection') throw error;
    });
  }
}

async function above(
  session: Reader,
  table: TableName,
  key: string,
  sequence: SequencePlan,
): Promise<bigint[]> {
  const greatest = await session.greatest(table, key);
  return greatest
    ? [wholeNumber(greatest.replace(/\.\d*$/, ''), sequence, `The greatest ${key}`) + 1n]
    : [];
}

/** The first value of the sequence that is not below the floor. */
function onStep(floor: bigint, { start, increment }: SequencePlan): bigint {
  const step = BigInt(increment);
  return BigInt(start) + ((floor - BigInt(start) + step - 1n) / step) * step;
}

function wholeNumber(text: string, { node }: SequencePlan, subject: string): bigint {
  if (/^-?\d+$/.test(text) && BigInt(text) < 2n ** 63n - 2n ** 48n) return BigInt(text);
  throw new RowloomError(
    'sequence',
    `${subject} is ${text}, which a sequence cannot continue from.`,
    { node },
  );
}
