import type { AuditEntry, AuditEvent } from '@rowloom/mapping';
import type { Knex } from 'knex';
import { type DatabaseKind, failureOf, openDatabase } from './database.ts';
import type { Project } from './project.ts';

/** The designer saves at each pause in typing. An event that comes again within this time is counted. */
const ONE_SITTING = 10 * 60_000;
const LONGEST_TEXT = 1000;

export const AUDIT_LOG: DatabaseKind = {
  file: 'audit.db',
  title: 'audit log',
  migrations: [
    (schema) =>
      schema.createTable('entries', (table) => {
        table.increments('position');
        table.text('subject').notNullable().index();
        table.text('event').notNullable();
        table.text('at').notNullable();
        table.text('lastAt').notNullable().index();
        table.integer('times').notNullable();
      }),
  ],
};

const fail: (error: unknown) => never = failureOf(AUDIT_LOG);

interface EntryRow extends Pick<AuditEntry, 'position' | 'subject' | 'at' | 'lastAt' | 'times'> {
  readonly event: string;
}

export interface AuditFilter {
  /** Words that an entry must all have. */
  readonly search?: string;
  /** The position of the last entry of the page before. */
  readonly before?: number;
  readonly limit: number;
}

function cut(text: string): string {
  return text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text;
}

/** Who did what, in all environments of a project. */
export class AuditLog {
  readonly #store: Knex;

  private constructor(store: Knex) {
    this.#store = store;
  }

  static async open(project: Project): Promise<AuditLog> {
    return new AuditLog(await openDatabase(project.commonPath(AUDIT_LOG.file), AUDIT_LOG));
  }

  async add(given: AuditEvent, now: Date = new Date()): Promise<void> {
    const subject = cut(given.subject);
    const event = JSON.stringify(given, (_, value) =>
      typeof value === 'string' ? cut(value) : value,
    );
    const at = now.toISOString();
    const counted = await this.#entries()
      .where({ subject, event })
      .where('position', this.#entries().max('position').where({ subject }))
      .where('lastAt', '>', new Date(now.getTime() - ONE_SITTING).toISOString())
      .update({ lastAt: at })
      .increment('times')
      .catch(fail);
    if (counted === 0)
      await this.#entries().insert({ subject, event, at, lastAt: at, times: 1 }).catch(fail);
  }

  /** Newest first. */
  async list({ search = '', before, limit }: AuditFilter): Promise<AuditEntry[]> {
    const query = this.#entries().orderBy('position', 'desc').limit(limit);
    if (before !== undefined) query.where('position', '<', before);
    const text = "iif(key = 'isRefused', 'refused', lower(value))";
    for (const word of search.split(/\s+/).filter(Boolean))
      query.whereRaw(
        `exists (select 1 from json_each(event) where instr(${text}, lower(?)))`,
        word,
      );
    const rows = await query.catch(fail);
    return rows.map(({ event, ...row }) => ({ ...row, ...JSON.parse(event) }));
  }

  /** Returns how many entries went. */
  removeBefore(time: Date): Promise<number> {
    return this.#entries().where('lastAt', '<', time.toISOString()).delete().catch(fail);
  }

  close(): Promise<void> {
    return this.#store.destroy();
  }

  #entries(): Knex.QueryBuilder<EntryRow, EntryRow[]> {
    return this.#store<EntryRow, EntryRow[]>('entries');
  }
}
