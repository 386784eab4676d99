import { resolve } from 'node:path';
import {
  type ConnectionSettings,
  FORMAT_VERSION,
  isEnvironmentReference,
  passwordOf,
  UNFILLED,
} from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';
import { changeEnvironment, environmentFileOf } from './environments.ts';
import type { Project } from './project.ts';
import { Secrets } from './secrets.ts';

/** The server and account that a password is for. */
function accountOf(settings: ConnectionSettings): string {
  if ('path' in settings) return '';
  if (settings.kind === 'webhook') return settings.origin;
  return JSON.stringify([settings.kind, settings.host, settings.port, settings.user]);
}

/** The connections of one environment, with their passwords kept out of their files. */
export class Connections {
  readonly #project: Project;
  readonly #secrets: Secrets;

  constructor(project: Project) {
    this.#project = project;
    this.#secrets = new Secrets(project);
  }

  names(): string[] {
    const first = this.#project.in().list('connection');
    const shared = this.#shared().filter((name) => first.includes(name));
    return [...this.#project.list('connection'), ...shared].sort((a, b) =>
      a.localeCompare(b, 'en'),
    );
  }

  isShared(name: string): boolean {
    return this.#shared().includes(name);
  }

  /** The other environments that use this one's connection. One whose file cannot be read uses none. */
  sharers(name: string): string[] {
    if (!this.#project.isFirstEnvironment) return [];
    return this.#project.environments().filter((environment) => {
      try {
        return new Connections(this.#project.in(environment)).isShared(name);
      } catch (error) {
        if (error instanceof RowloomError) return false;
        throw error;
      }
    });
  }

  /** Uses a connection of the first environment here too. */
  share(name: string): void {
    const { environment, isFirstEnvironment } = this.#project;
    if (isFirstEnvironment) {
      const message = `${environment} is the first environment, whose connections the others can share. Choose one of those.`;
      throw new RowloomError('not-allowed', message);
    }
    this.#project.in().view('connection', name);
    if (this.#project.has('connection', name)) {
      const message = `${environment} has a connection ${name} of its own. Remove that first.`;
      throw new RowloomError('name-taken', message);
    }
    changeEnvironment(this.#project, { shared: [...new Set([...this.#shared(), name])].sort() });
  }

  /** The settings as they are in the file, which are safe to show. */
  settings(name: string): ConnectionSettings {
    const { settings } = this.#homeOf(name).view('connection', name).content;
    if (settings) return settings;
    throw new RowloomError(
      UNFILLED,
      `Connection ${name} is yet to be filled in. Edit it, or use "rowloom connection add ${name} URL".`,
    );
  }

  /** What a connection that is yet to be filled in once led to. */
  placeholderOf(name: string): string | undefined {
    try {
      const { settings, placeholder } = this.#homeOf(name).view('connection', name).content;
      return settings ? undefined : placeholder;
    } catch (error) {
      if (error instanceof RowloomError) return undefined;
      throw error;
    }
  }

  hasPassword(name: string): boolean {
    return this.#passwordOf(name, this.settings(name)) !== undefined;
  }

  /** @param settings a password that is absent is kept, and one that is empty is removed */
  save(name: string, settings: ConnectionSettings, mode: 'create' | 'overwrite'): void {
    const password = passwordOf(settings);
    const isSecret = password !== undefined && !isEnvironmentReference(password);
    const shown = isSecret ? { ...settings, password: undefined } : settings;
    this.#project[this.placeholderOf(name) ? 'overwrite' : mode]('connection', name, {
      formatVersion: FORMAT_VERSION,
      settings: shown,
    });
    this.#unshare(name);
    if (isSecret && password !== '') this.#secrets.put(name, accountOf(settings), password);
    else if (password !== undefined || mode === 'create') this.#secrets.remove(name);
  }

  remove(name: string): void {
    if (!this.isShared(name)) this.#project.remove('connection', name);
    this.#unshare(name);
    this.#secrets.remove(name);
  }

  /** Settings to connect with: environment variables and the password filled in, the path absolute. */
  resolve(name: string, settings: ConnectionSettings = this.settings(name)): ConnectionSettings {
    const expand = (text: string): string =>
      text.replace(/\$\{(\w+)\}/g, (_, variable: string) => {
        const value = process.env[variable];
        if (value !== undefined) return value;
        throw new RowloomError(
          'unset-variable',
          `Connection ${name} needs the environment variable ${variable}, which is not set.`,
        );
      });
    if ('path' in settings)
      return { ...settings, path: resolve(this.#project.root, expand(settings.path)) };
    const given = settings.password ?? this.#passwordOf(name, settings);
    const password = isEnvironmentReference(settings.password ?? '') ? expand(given ?? '') : given;
    if (settings.kind === 'webhook') return { ...settings, password };
    const [host, user] = [expand(settings.host), expand(settings.user ?? '')];
    if (!('database' in settings)) return { ...settings, host, user, password };
    return { ...settings, host, user, password, database: expand(settings.database) };
  }

  /** A connection of the environment's own comes before one that it says it shares. */
  #shared(): string[] {
    if (this.#project.isFirstEnvironment) return [];
    const { shared = [] } = environmentFileOf(this.#project);
    return shared.filter((name) => !this.#project.has('connection', name));
  }

  #unshare(name: string): void {
    if (this.#project.isFirstEnvironment) return;
    const { shared = [] } = environmentFileOf(this.#project);
    const others = shared.filter((one) => one !== name);
    if (others.length < shared.length)
      changeEnvironment(this.#project, { shared: others.length > 0 ? others : undefined });
  }

  #homeOf(name: string): Project {
    return this.isShared(name) ? this.#project.in() : this.#project;
  }

  #passwordOf(name: string, settings: ConnectionSettings): string | undefined {
    return new Secrets(this.#homeOf(name)).get(name, accountOf(settings));
  }
}
