import type { ExpressionNode } from '../nodes/expression.ts';
import { LOOKUP_PREFIX } from '../nodes/lookup.ts';
import type { RouterNode } from '../nodes/router.ts';
import { columnName, type TableColumn } from '../nodes/table-settings.ts';
import type { ColumnPair } from './column-pairs.ts';
import { allNull, anyDiffers, not } from './formulas.ts';
import type { CurrentFilter } from './incoming-rows.ts';
import { respellingRefusal } from './kept-values.ts';
import type { LoadDraft } from './load-draft.ts';
import { refuse } from './options.ts';
import { type LookupRead, lookUpByKey } from './table-read.ts';
import type { UnknownMember } from './unknown-member.ts';

export interface Comparison {
  readonly key: readonly ColumnPair[];
  /** A row that differs in none of these is unchanged. Absent if the router is to have no group for changes. */
  readonly compared?: readonly ColumnPair[];
  /** A column that is NULL in no row of the target, to tell a match by. */
  readonly witness?: TableColumn;
  /** Columns that other nodes compare. */
  readonly overwritten?: readonly ColumnPair[];
  readonly current?: CurrentFilter;
  readonly unknown?: UnknownMember;
  /** Whether to look up the closed versions of a key too. */
  readonly seesClosed?: boolean;
}

/** The columns that are neither of the key nor to be ignored. */
export function comparedPairs(draft: LoadDraft, key: readonly ColumnPair[]): ColumnPair[] {
  const ignored = draft.pairsNamed(draft.request.ignore ?? [], '--ignore');
  return draft.pairs.filter((pair) => !key.includes(pair) && !ignored.includes(pair));
}

/** The part that the loads by key share: lookup, flags, and a router for new and changed rows. */
export class ChangeDetection {
  readonly lookup: LookupRead;
  readonly closed?: LookupRead;
  readonly flags: ExpressionNode;
  readonly router: RouterNode;
  readonly #draft: LoadDraft;
  /** The node before the flags. */
  readonly #looked: string;

  constructor(draft: LoadDraft, comparison: Comparison) {
    const { key, compared, current, seesClosed } = comparison;
    const { table } = draft.request.target;
    this.#draft = draft;
    const lookup = draft.extend(
      'lookup',
      table,
      draft.ports,
      `Finds the ${current ? 'current version' : 'row'} of each key in ${table}. Values first get the types of its columns, so that rounding is no change.`,
    );
    draft.fit(lookup, draft.pairs);
    this.lookup = lookUpByKey(draft, lookup, key, LOOKUP_PREFIX);
    lookup.filter = current?.(this.lookup);
    if (seesClosed) {
      const summary = 'Finds the last closed version of each key, for a key that comes back.';
      const closed = draft.extend('lookup', 'closed', draft.ports, summary);
      this.closed = lookUpByKey(draft, closed, key, 'last_');
      for (const input of closed.inputs) input.type = undefined;
    }
    this.#looked = draft.rows;
    const [asks, sends] = compared
      ? ['is new, or has changed. A change to or from NULL counts', 'and changed rows their ways']
      : ['is new', 'rows on'];
    this.flags = draft.extend('expression', 'flags', draft.ports, `Tells whether a row ${asks}.`);
    const summary = `Sends new ${sends}. The others go to DEFAULT, and are not written.`;
    this.router = draft.extend('router', 'changes', draft.ports, summary);
    this.#addGroups(comparison);
  }

  get newRows(): string {
    return `${this.router.name}.NEW`;
  }

  get changedRows(): string {
    return `${this.router.name}.CHANGED`;
  }

  /** Brings the stored value of a column as far as the flags, and returns its port. */
  stored(column: TableColumn): string {
    return this.atFlags(this.lookup.port(column));
  }

  /** Brings a port of either lookup as far as the flags. */
  atFlags(port: string): string {
    const { closed } = this;
    if (closed && !closed.node.columns.some(({ name }) => name === port))
      this.#draft.carry(this.lookup.name, closed.node, [port]);
    this.#draft.carry(this.#looked, this.flags, [port]);
    return port;
  }

  /** Brings the stored value of a column as far as the router, and returns its port. */
  routeStored(column: TableColumn): string {
    const port = this.stored(column);
    this.#draft.carry(this.flags.name, this.router, [port]);
    return port;
  }

  /** Computes a port, brings it to the router, and returns its name. */
  routeComputed(wanted: string, expression: string): string {
    const name = this.#draft.claim(wanted);
    this.flags.outputs.push({ name, expression });
    this.#draft.carry(this.flags.name, this.router, [name]);
    return name;
  }

  #addGroups({ key, compared, witness, unknown, overwritten = [] }: Comparison): void {
    const sure = witness ?? this.#draft.targetColumns.find((column) => column.notNull);
    // NULL matches NULL in a lookup, so with no such column a row is new only if no part of its key came back.
    const evidence = sure ? [sure] : key.map((pair) => pair.target);
    const absent = allNull(evidence.map((column) => this.stored(column)));
    const refusals = [
      ...this.#respellings([...key, ...(compared ?? []), ...overwritten], key),
      ...(unknown ? [unknown.refusal((column) => this.stored(column))] : []),
      // A row whose whole key is NULL would look new in every run.
      ...(sure
        ? []
        : [`${allNull(key.map(({ source }) => source.name))}, ERROR('The key is NULL')`]),
    ];
    const isNew = refusals.reduceRight((inner, refusal) => `IIF(${refusal},\n  ${inner})`, absent);
    this.router.groups = [{ name: 'NEW', condition: this.routeComputed('is_new', isNew) }];
    if (!compared) return;
    const differs = anyDiffers(
      compared.map(({ source, target }) => [source.name, this.stored(target)]),
    );
    const changed = compared.length > 0 ? `${not(absent)} AND (\n  ${differs}\n)` : 'FALSE';
    const condition = this.routeComputed('is_changed', changed);
    this.router.groups.push({ name: 'CHANGED', condition });
  }

  #respellings(pairs: readonly ColumnPair[], key: readonly ColumnPair[]): string[] {
    // If its row were only skipped, a key in another spelling would pass for gone.
    const stops = (pair: ColumnPair): boolean =>
      this.#draft.request.deletes === true && key.includes(pair);
    return pairs.flatMap((pair) => respelling(pair, stops(pair) ? 'ABORT' : 'ERROR') ?? []);
  }
}

function respelling(
  { source, respelledAs }: ColumnPair,
  raise: 'ERROR' | 'ABORT',
): string | undefined {
  if (respelledAs === undefined) return undefined;
  const refusal = respellingRefusal(respelledAs, source, raise);
  if (refusal) return refusal;
  const advice = `Read it as the target's ${respelledAs} through a view, or leave it uncompared with --ignore.`;
  return refuse(
    `${columnName(source)} cannot be compared, because the target rewrites it as ${respelledAs}. ${advice}`,
  );
}
