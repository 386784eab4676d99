import { dirname } from 'node:path';
import { type FileOutput, hasByteOrderMark } from '@rowloom/mapping';
import { messageOf, present, RowloomError } from '@rowloom/values';
import { identityOf } from '../real-path.ts';
import { type Applied, type Changes, UNTIMED } from '../writer/changes.ts';
import { guardEmptying } from '../writer/guards.ts';
import type { Staged, TargetWriter } from '../writer/writer.ts';
import { clearAbandoned, Draft } from './draft.ts';
import type { Folder } from './folder.ts';
import { continuationOf } from './writing/appending.ts';
import { fileContent, headerOf } from './writing/content.ts';
import { refuseEmptyLines } from './writing/delimited.ts';
import { encoded } from './writing/encoding.ts';
import { checkSheetRows } from './writing/excel.ts';
import { rowsOf } from './writing/file-rows.ts';
import { type NamedFile, namedFiles } from './writing/named-files.ts';

/** Counts the rows that a file has now. */
type StoredRows = (folder: Folder, name: string, output: FileOutput) => Promise<number>;

/** The files that have a draft. It is one for the process, since two connections may lead to one file. */
const DRAFTED = new Set<string>();

function outputOf({ plan }: Changes): FileOutput {
  return present(plan.shape.output);
}

/** Writes files aside, and puts them in the place of the old ones when the run commits. */
export class FileWriter implements TargetWriter {
  readonly #folder: Folder;
  readonly #storedRows: StoredRows;
  readonly #onRows: (count: number) => void;
  readonly #drafts = new Map<string, Draft>();

  constructor(folder: Folder, storedRows: StoredRows, onRows: (count: number) => void = () => {}) {
    this.#folder = folder;
    this.#storedRows = storedRows;
    this.#onRows = onRows;
  }

  stage(changes: Changes): Promise<Staged> {
    return Promise.resolve({ changes, batches: [] });
  }

  latestStart(): Promise<undefined> {
    return Promise.resolve(undefined);
  }

  async apply(all: readonly Staged[], force: boolean): Promise<Applied[]> {
    const results: Applied[] = [];
    for (const { changes } of all) {
      const [{ timed = UNTIMED }, { node }] = [changes, present(changes.plan.instances[0])];
      let inserted = 0;
      for (const file of await this.admit(changes, force)) {
        await timed(node, () => this.#explained(() => this.#write(file, outputOf(changes))));
        inserted += file.rows.count;
      }
      results.push({ inserted, updated: 0, deleted: 0, missed: 0, skipped: 0 });
    }
    return results;
  }

  /** The files that a change set gives. It fails on what can be known without writing them. */
  async admit(changes: Changes, force: boolean): Promise<NamedFile[]> {
    const output = outputOf(changes);
    const files = await namedFiles(changes, rowsOf(changes, output, this.#onRows), output);
    for (const { name, rows } of files) {
      checkSheetRows(rows.count, output);
      await refuseEmptyLines(name, rows, output);
      const mayEmpty = rows.count === 0 && !output.append && changes.plan.guarded && !force;
      if (this.#folder.has(name) && mayEmpty)
        guardEmptying(changes, await this.#storedRows(this.#folder, name, output));
    }
    return files;
  }

  async commit(): Promise<void> {
    const drafts = [...this.#drafts.values()];
    await this.#explained(async () => {
      for (const draft of drafts) draft.check();
      for (const draft of drafts) await draft.commit();
    });
  }

  async close(): Promise<void> {
    const drafts = [...this.#drafts.values()];
    for (const file of this.#drafts.keys()) DRAFTED.delete(file);
    await Promise.allSettled(drafts.map((draft) => draft.discard()));
    await Promise.allSettled(
      [...new Set(drafts.map(({ path }) => dirname(path)))].map(clearAbandoned),
    );
  }

  async #write({ name, rows }: NamedFile, output: FileOutput): Promise<void> {
    const { format, append } = output;
    const draft = this.#draftOf(name, append);
    const header = await headerOf(rows, output);
    const old =
      append && draft.hasOldBytes ? await continuationOf(draft.path, format, header) : undefined;
    const start = old?.start ?? (hasByteOrderMark(format) ? `\ufeff${header}` : header);
    const own = { ...output, format: { ...format, lineEnd: old?.lineEnd ?? format.lineEnd } };
    const bytes = encoded(fileContent(rows, own, start), format);
    await draft.write(bytes, { gzip: format.gzip, continues: old !== undefined });
  }

  #draftOf(name: string, appends: boolean): Draft {
    const draft = new Draft(this.#folder.pathOf(name), appends);
    const file = identityOf(draft.path);
    if (DRAFTED.has(file))
      throw new RowloomError(
        'bad-name',
        `Two targets would both write ${name}. Give them one connection and one name.`,
      );
    DRAFTED.add(file);
    this.#drafts.set(file, draft);
    return draft;
  }

  async #explained(work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (error instanceof RowloomError) throw error;
      throw new RowloomError('file', `Connection ${this.#folder.name}: ${messageOf(error)}`);
    }
  }
}
