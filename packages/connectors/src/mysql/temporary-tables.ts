import {
  mysql,
  quoteName,
  quoteNames,
  quoteTable,
  type TableName,
  type Temporary,
} from '@rowloom/sql';
import { RowloomError } from '@rowloom/values';
import type { FieldPacket } from 'mysql2';
import { STAGED } from '../connector.ts';
import { numberOf, statementFailure } from './errors.ts';
import { nativeOfField } from './types.ts';
import type { Wire } from './wire.ts';

const DENIED = 1044;
/** An index has 16 columns and 3,072 bytes. */
const INDEX = { columns: 16, bytes: 2800 };
const BLOB = 252;
const TINY_BYTES = 255;

/** Long text and bytes are indexed by their start. */
function partOf(field: FieldPacket, room: number): string[] {
  const { name, columnType, columnLength = 0 } = field;
  const native = nativeOfField(field);
  if (/json|geometry|vector|point|polygon|linestring/.test(native)) return [];
  const isLong =
    columnType === BLOB || (/^(?:varchar|blob|text)/.test(native) && columnLength > room);
  const bytes = columnLength <= TINY_BYTES * 4 ? Math.min(room, TINY_BYTES) : room;
  return [quoteName(name) + (isLong ? `(${Math.floor(bytes / 4)})` : '')];
}

/** The staging tables of a session. */
export class TemporaryTables {
  readonly #wire: Wire;
  #count = 0;

  constructor(wire: Wire) {
    this.#wire = wire;
  }

  async areAllowed(): Promise<boolean> {
    const sql = "PREPARE rowloom_probe FROM 'CREATE TEMPORARY TABLE rowloom_probe (a INT)'";
    return this.#wire.send({ sql }).then(
      () => true,
      (error) => numberOf(error) !== DENIED,
    );
  }

  async keep(query: Temporary): Promise<TableName> {
    const table = { name: `${STAGED}${++this.#count}` };
    const sql = mysql.createTemporary(quoteTable(table) + (await this.#indexOf(query)), query);
    await this.#wire.send({ sql }).catch((error) => {
      if (numberOf(error) !== DENIED) throw statementFailure(this.#wire.name, error);
      const message = `The user of ${this.#wire.name} needs the right CREATE TEMPORARY TABLES, to update, delete or plan.`;
      throw new RowloomError('database', message);
    });
    return table;
  }

  /** One that is added later would commit. */
  async #indexOf({ key, columns, from }: Temporary): Promise<string> {
    const names = key.slice(0, INDEX.columns).map(({ name }) => name);
    if (names.length === 0) return '';
    const { fields = [] } = await this.#wire.ask({
      sql: `SELECT ${quoteNames(names)} FROM (SELECT ${columns} FROM ${from}) staged LIMIT 0`,
    });
    const parts = fields.flatMap((field) => partOf(field, Math.floor(INDEX.bytes / names.length)));
    return parts.length > 0 ? ` (INDEX (${parts.join(', ')}))` : '';
  }
}
