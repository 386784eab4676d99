import {
  findingsIn,
  formulasOf,
  type MigratedItem,
  type MigrationReason,
  type MigrationReport,
  NO_VALUE,
  type Task,
  type TiedSql,
  tiedWordsIn,
  UNSUPPORTED,
} from '@rowloom/mapping';
import type { Project } from '@rowloom/project';
import { type Diagnostic, groupBy, isError, RowloomError } from '@rowloom/values';
import { listConnections } from '../listings.ts';
import { type ValidatedItem, validate } from '../validate.ts';
import type { Workspace } from '../workspace.ts';

/** The problems whose messages name a port or a file, and so would each be a reason of their own. */
const REASONS = new Map([
  [NO_VALUE, 'A parameter has no value.'],
  ['invalid-task', 'A task has a mapping that cannot run.'],
  ['type-mismatch', 'Two types do not go together.'],
  ['unknown-port', 'A port is not there.'],
  ['no-input', 'No rows reach a node.'],
  ['mixed-streams', 'A node takes rows that do not pair up.'],
  ['key-not-linked', 'The key of a target is not linked.'],
]);

interface Texts {
  /** Those in which an import has left its findings. */
  readonly prose: readonly string[];
  readonly sql: readonly { readonly place: string; readonly sql: string }[];
}

function sqlOfTask(task: Task): string[] {
  if (task.kind === 'sql') return [task.sql];
  if (task.kind !== 'mapping') return [];
  const { preSql = [], postSql = [] } = task;
  return [...preSql, ...postSql].map(({ sql }) => sql);
}

function textsOf({ kind, name }: ValidatedItem, project: Project): Texts {
  if (kind === 'function') return { prose: [], sql: [] };
  if (kind === 'workflow') {
    const { description = '', tasks } = project.read(kind, name).content;
    const sql = tasks.flatMap((task) =>
      sqlOfTask(task).map((text) => ({ place: task.name, sql: text })),
    );
    return { prose: [description], sql };
  }
  const { notes = [], nodes } = project.read(kind, name).content;
  const sql = nodes
    .filter((node) => node.kind !== 'sql')
    .flatMap((node) =>
      formulasOf(node).flatMap(({ isSql, text }) => (isSql ? { place: node.name, sql: text } : [])),
    );
  return { prose: notes.map(({ text }) => text), sql };
}

/** A file that cannot be read has that among its problems. */
function readableTexts(item: ValidatedItem, project: Project): Texts {
  try {
    return textsOf(item, project);
  } catch (error) {
    if (error instanceof RowloomError) return { prose: [], sql: [] };
    throw error;
  }
}

function reasonOf(problem: Diagnostic): MigrationReason {
  const { code, node: place = '', port, message } = problem;
  const reason = REASONS.get(code) ?? message;
  const detail =
    code === UNSUPPORTED
      ? undefined
      : [port, reason !== message && message].filter(Boolean).join(': ');
  return { place, reason, detail: detail || undefined, blocks: isError(problem) };
}

function ranked(items: readonly MigratedItem[]): MigrationReport['reasons'] {
  const found = items.flatMap((item) => item.reasons.map((reason) => ({ ...reason, item })));
  return [...groupBy(found, ({ reason, blocks }) => `${blocks} ${reason}`).values()]
    .map((alike) => {
      const namesOf = (isMapping: boolean): string[] => [
        ...new Set(
          alike.flatMap(({ item }) => ((item.kind === 'mapping') === isMapping ? item.name : [])),
        ),
      ];
      return {
        reason: alike[0].reason,
        blocks: alike[0].blocks,
        mappings: namesOf(true),
        others: namesOf(false),
      };
    })
    .sort(
      (a, b) =>
        Number(b.blocks) - Number(a.blocks) ||
        b.mappings.length - a.mappings.length ||
        b.others.length - a.others.length,
    );
}

/** It is made from the files as they are now, and so follows the work on them. */
export function migrationReport(
  workspace: Workspace,
  validated: readonly ValidatedItem[] = validate(workspace),
): MigrationReport {
  const tiedSql: TiedSql[] = [];
  const items = validated.map((item): MigratedItem => {
    const { kind, name, valid, diagnostics } = item;
    const { prose, sql } = readableTexts(item, workspace.project);
    for (const one of sql) {
      const tied = tiedWordsIn(one.sql);
      if (tied) tiedSql.push({ kind, name, ...one, ...tied });
    }
    const reasons = [
      ...diagnostics.filter((one) => isError(one) || one.code === NO_VALUE).map(reasonOf),
      ...prose.flatMap(findingsIn).map((finding) => ({ ...finding, blocks: false })),
    ];
    return {
      kind,
      name,
      status: !valid ? 'blocked' : reasons.length > 0 ? 'needs attention' : 'ready',
      reasons,
    };
  });
  const placeholders = listConnections(workspace).flatMap(({ name, placeholder: was }) =>
    was ? { name, was } : [],
  );
  return { items, reasons: ranked(items), tiedSql, placeholders };
}
