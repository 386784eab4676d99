import { basename } from 'node:path';
import type { FileRequest, Routine, TableEntry, TablePage } from '@rowloom/engine';
import {
  type ConnectionSettings,
  NOTICE_KINDS,
  type TableAddress,
  type TableShape,
} from '@rowloom/mapping';
import { Connections, type Project, Store } from '@rowloom/project';
import { countOf } from '@rowloom/values';
import { type KnownScope, scopeOf } from './project-files.ts';
import { testNotices } from './runs/notices.ts';
import { type Launch, WorkerPool } from './worker/pool.ts';

/** Where the files that ship with Rowloom are. */
export interface Installation extends Launch {
  readonly demo: string;
}

/** An open project, with the processes and the store that work on it. */
export class Workspace {
  readonly project: Project;
  readonly installation: Installation;
  readonly connections: Connections;
  readonly workers: WorkerPool;
  #store: Promise<Store> | undefined;

  constructor(project: Project, installation: Installation) {
    this.project = project;
    this.installation = installation;
    this.connections = new Connections(project);
    this.workers = new WorkerPool(installation);
  }

  store(): Promise<Store> {
    this.#store ??= Store.open(this.project);
    return this.#store;
  }

  get name(): string {
    return basename(this.project.root);
  }

  /** What the project's mappings may use. */
  scope(): KnownScope {
    return scopeOf(this.project);
  }

  /** Of some connections, the settings of those that the project has. */
  settingsOf(wanted: readonly string[]): Record<string, ConnectionSettings> {
    const names = this.connections.names().filter((name) => wanted.includes(name));
    return Object.fromEntries(names.map((name) => [name, this.connections.resolve(name)]));
  }

  /** Connects. Returns what that showed, as a sentence. */
  async testConnection(
    name: string,
    given?: ConnectionSettings,
    signal?: AbortSignal,
  ): Promise<string> {
    const settings = this.connections.resolve(name, given);
    if (NOTICE_KINDS.includes(settings.kind)) {
      await testNotices(name, settings);
      return settings.kind === 'mail'
        ? 'The server takes mail.'
        : 'The webhook took a test notice.';
    }
    if (settings.kind === 'trino') {
      const found = await this.workers.call('listCatalogues', { name, settings }, signal);
      return `It works. Its catalogues for PostgreSQL: ${found.join(', ') || 'none'}.`;
    }
    const { length } = await this.listTables(name, given, signal);
    return `It works, and has ${countOf(length, settings.kind === 'file' ? 'file' : 'table')}.`;
  }

  /** @param settings to try in place of the saved ones */
  async listTables(
    connection: string,
    settings?: ConnectionSettings,
    signal?: AbortSignal,
  ): Promise<TableEntry[]> {
    const request = { connection, settings: this.connections.resolve(connection, settings) };
    return this.workers.call('listTables', request, signal);
  }

  async listRoutines(connection: string, signal?: AbortSignal): Promise<Routine[]> {
    const request = { connection, settings: this.connections.resolve(connection) };
    return this.workers.call('listRoutines', request, signal);
  }

  async describeTable(
    address: TableAddress & FileRequest & { readonly sql?: string; readonly isSampled?: boolean },
    signal?: AbortSignal,
  ): Promise<TableShape> {
    return this.workers.call(
      'describeTable',
      { ...address, settings: this.connections.resolve(address.connection) },
      signal,
    );
  }

  async readTablePage(
    page: TableAddress & FileRequest & { offset: number; limit: number },
    signal?: AbortSignal,
  ): Promise<TablePage> {
    return this.workers.call(
      'readTablePage',
      { ...page, settings: this.connections.resolve(page.connection) },
      signal,
    );
  }

  async close(): Promise<void> {
    await this.workers.close();
    await this.#store?.then(
      (store) => store.close(),
      () => {},
    );
  }
}
