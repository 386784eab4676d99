import { decimal, familyOf, formatType } from '@rowloom/values';
import { traitsOf } from '../files/connection.ts';
import { typeOf } from '../files/names.ts';
import type { TableColumn } from '../nodes/table-settings.ts';
import type { Stamp } from './absent-keys.ts';
import type { ColumnPair } from './column-pairs.ts';
import { textLiteral, timeLiteral } from './formulas.ts';
import type { LoadDraft } from './load-draft.ts';
import { refuse } from './options.ts';
import { UNKNOWN_KEY } from './request.ts';
import { LookupRead, type TableRead } from './table-read.ts';

export const DAWN = '1900-01-01';
const NAME = 'Unknown';
const NO_UUID = '00000000-0000-0000-0000-000000000000';

/** The row of a dimension that facts refer to when they have no member. */
export class UnknownMember {
  readonly #draft: LoadDraft;
  readonly #surrogate: TableColumn;
  readonly #key: readonly ColumnPair[];
  readonly #number: number;

  private constructor(draft: LoadDraft, surrogate: TableColumn, key: readonly ColumnPair[]) {
    this.#draft = draft;
    this.#surrogate = surrogate;
    this.#key = key;
    this.#number = draft.request.unknownKey ?? UNKNOWN_KEY;
  }

  /** If the request asks for one. */
  static of(
    draft: LoadDraft,
    surrogate: TableColumn | undefined,
    key: readonly ColumnPair[],
  ): UnknownMember | undefined {
    const { unknownMember, unknownKey, target } = draft.request;
    if (!unknownMember) return undefined;
    if (!surrogate || familyOf(typeOf(surrogate.type)) !== 'number')
      refuse(
        `An unknown member needs a surrogate key that is a number, and ${target.table} has none.`,
      );
    if ((unknownKey ?? UNKNOWN_KEY) > 0)
      refuse('--unknown-key must be 0 or less, since the sequence gives out the numbers from 1.');
    return new UnknownMember(draft, surrogate, key);
  }

  get key(): number {
    return this.#number;
  }

  /** The filter of a read of the target that leaves it out. */
  excluded(read: TableRead): string {
    return `IS_DISTINCT(${read.port(this.#surrogate)}, ${this.#number})`;
  }

  /** The first two arguments of an IIF that refuses a row which would take its place. */
  refusal(stored: (column: TableColumn) => string): string {
    const parts = this.#key.map(({ source, target }) => {
      const value = this.#placeholder(target);
      return value === undefined ? `ISNULL(${source.name})` : `${source.name} = ${value}`;
    });
    const isFound = `${stored(this.#surrogate)} = ${this.#number}`;
    return `${isFound} OR (${parts.join(' AND ')}), ERROR('The key is that of the unknown member')`;
  }

  /** Adds the nodes that insert it into a table that lacks it. */
  insert(bookkeeping: readonly Stamp[] = []): void {
    const draft = this.#draft;
    const [column, row] = [draft.targetColumn, draft.freeRow];
    const [rows, number] = this.#addAbsence([column - 4, row]);
    const summary =
      'The values of the unknown member. Change them as you like, apart from its key.';
    const values = draft.add('expression', 'unknown', [column - 1, row], summary);
    draft.carry(rows, values, [number]);
    const purpose = 'Inserts the unknown member, which facts refer to when they have no other.';
    const target = draft.addTarget('unknown', [column, row], purpose, [this.#surrogate]);
    draft.fill(values.name, target, [[number, this.#surrogate]]);
    const copied = draft.pairs.flatMap(({ target: one }): Stamp[] => {
      const value = this.#placeholder(one);
      return value === undefined ? [] : [[one.name, value, one]];
    });
    for (const [wanted, expression, filled] of [...copied, ...bookkeeping]) {
      const name = draft.claim(`unknown_${wanted}`);
      values.outputs.push({ name, expression });
      draft.fill(values.name, target, [[name, filled]]);
    }
  }

  /** One row if the table lacks the member, and else none. Returns their group, and the port of the surrogate key. */
  #addAbsence([column, row]: readonly [number, number]): [rows: string, port: string] {
    const draft = this.#draft;
    const { target, kinds } = draft.request;
    const end = kinds?.source === 'file' ? 'target' : 'source';
    const oneRowTable = traitsOf(kinds?.[end])?.oneRowTable;
    const from = oneRowTable ? ` FROM ${oneRowTable}` : '';
    const name = draft.claim('unknown_key');
    const summary = 'Gives one row, with the surrogate key of the unknown member.';
    const one = Object.assign(draft.add('source', 'unknown', [column, row], summary), {
      auxiliary: true,
      connection: draft.request[end].connection,
      sql: `SELECT CAST(${this.#number} AS DECIMAL(18,0)) AS "${name}"${from}`,
      columns: [{ name, type: formatType(decimal(18, 0)) }],
    });
    const purpose = `Looks for the unknown member in ${target.table}.`;
    const lookup = draft.add('lookup', 'unknown', [column + 1, row], purpose);
    lookup.onMultiple = 'any';
    draft.carry(one.name, lookup, [name]);
    draft.fit(
      lookup,
      one.columns.map((port) => ({ source: port, target: this.#surrogate })),
    );
    const found = new LookupRead(draft, lookup, target, 'found_')
      .match([[name, this.#surrogate]])
      .port(this.#surrogate);
    const result = 'Keeps the row only if the member is not there yet.';
    const filter = draft.add('filter', 'unknown', [column + 2, row], result);
    filter.condition = `ISNULL(${found})`;
    draft.carry(lookup.name, filter, [name, found]);
    return [filter.name, name];
  }

  /** What it has in a column, unless that is NULL. Its key is one that a source is unlikely to have. */
  #placeholder(column: TableColumn): string | undefined {
    const type = typeOf(column.type);
    const isKey = this.#key.some(({ target }) => target === column);
    const { respelledAs, hasDefault } = this.#draft.storedAs(column) ?? {};
    const isPlainText = type.kind === 'string' && respelledAs === undefined;
    if (isPlainText && !isKey && (type.length ?? NAME.length) >= NAME.length)
      return textLiteral(NAME);
    if (!column.notNull && !(isKey && hasDefault)) return undefined;
    if (respelledAs !== undefined) return respelledAs === 'uuid' ? textLiteral(NO_UUID) : undefined;
    if (type.kind === 'string') return isKey && (type.length ?? 2) > 1 ? "'-1'" : "'?'";
    if (type.kind === 'binary') return "DEC_BASE64('')";
    if (type.kind === 'boolean') return 'FALSE';
    if (familyOf(type) === 'date') return timeLiteral(DAWN);
    return isKey ? String(UNKNOWN_KEY) : '0';
  }
}
