import type { ChangeSet, Read } from '@rowloom/compiler';
import { DATABASE_MISSING, Folder } from '@rowloom/connectors';
import { type Analysis, isTableNode, mayUseTable, tableLabel, targetsOf } from '@rowloom/mapping';
import { quoteName, type TableName } from '@rowloom/sql';
import { codeOf, present } from '@rowloom/values';
import type { Computation } from '../computation.ts';
import type { Environment } from '../environment.ts';
import type { Executor } from '../executor.ts';
import { stampOfFiles } from '../file-targets/names.ts';
import { Landing, UnreadableValue } from '../landing.ts';
import type { Readers } from '../readers.ts';

/** Something of a target that a load went by, and a digest of how it was. */
export type Fingerprint = {
  readonly connection: string;
  /** The target, for a message. */
  readonly label: string;
  readonly digest: string;
} & (
  | { readonly kind: 'rows'; readonly read: Read; readonly sql: string }
  | { readonly kind: 'definition'; readonly table: TableName }
);

type Connections = Pick<Environment, 'connections'>;

/** The same for the same rows in any order. */
async function digestOf({ id, columns }: Read, executor: Executor): Promise<string> {
  const texts = columns.map(({ name }) => `CAST(${quoteName(name)} AS TEXT)`);
  // Each text says how long it is, so that no two rows give the same.
  const row = texts.map((text) => `strlen(${text}), ':', ${text}, ','`);
  const hash = `CAST(md5_number(concat(${["''", ...row].join(', ')})) >> 48 AS HUGEINT)`;
  const [found = []] = await executor.rows(`SELECT count(*), sum(${hash}) FROM ${quoteName(id)}`);
  return found.join();
}

/** Those of the reads of a computation for which `labelOf` names a target. */
export async function rowFingerprints(
  { stage, extracted, executor }: Computation,
  labelOf: (read: Read) => string | undefined,
): Promise<Fingerprint[]> {
  const fingerprints: Fingerprint[] = [];
  for (const [at, read] of stage.reads.entries()) {
    const [{ sql }, label] = [present(extracted[at]), labelOf(read)];
    if (sql === undefined || label === undefined) continue;
    const digest = await digestOf(read, executor);
    fingerprints.push({ kind: 'rows', connection: read.connection, label, read, sql, digest });
  }
  return fingerprints;
}

/** Names the target of a mapping that a read may be of. */
export function targetReadBy(analysis: Analysis): (read: Read) => string | undefined {
  return ({ node }) => {
    const reader = analysis.nodes.get(node)?.bound;
    const target = targetsOf(analysis).find(
      (one) => reader && isTableNode(reader) && mayUseTable(analysis, reader, one),
    );
    return target && tableLabel(target);
  };
}

async function definitionOf(
  { connection, table }: Pick<ChangeSet, 'connection' | 'table'>,
  { connections }: Connections,
  readers: Readers,
): Promise<string> {
  const settings = connections[connection];
  if (settings?.kind === 'file') return stampOfFiles(new Folder(connection, settings), table.name);
  const shape = await readers
    .with(connection, (reader) => reader.describe(table))
    .catch((error) => {
      if (codeOf(error) !== DATABASE_MISSING) throw error;
    });
  return JSON.stringify(shape ?? null);
}

export async function definitionFingerprint(
  { connection, table }: ChangeSet,
  environment: Connections,
  readers: Readers,
): Promise<Fingerprint> {
  const digest = await definitionOf({ connection, table }, environment, readers);
  return {
    kind: 'definition',
    connection,
    label: tableLabel({ schema: table.schema, table: table.name }),
    table,
    digest,
  };
}

async function digestAgain(
  read: Read,
  sql: string,
  executor: Executor,
  readers: Readers,
): Promise<string | undefined> {
  const landing = new Landing(executor, read, () => {});
  await landing.create();
  try {
    await readers.with(read.connection, async (reader) => {
      const types = read.columns.map(({ stored }) => stored);
      for await (const chunk of reader.extract(sql, types)) await landing.append(chunk);
      await landing.finish();
    });
  } catch (error) {
    if (error instanceof UnreadableValue) return undefined;
    throw error;
  }
  await landing.publish(undefined);
  return digestOf(read, executor);
}

/** The first that is no longer as it was. Definitions come first, since a query may fail without them. */
export async function firstChanged(
  fingerprints: readonly Fingerprint[],
  environment: Connections,
  executor: Executor,
  readers: Readers,
): Promise<Fingerprint | undefined> {
  for (const one of fingerprints.toSorted((a, b) => a.kind.localeCompare(b.kind))) {
    const digest = await (one.kind === 'rows'
      ? digestAgain(one.read, one.sql, executor, readers)
      : definitionOf(one, environment, readers));
    if (digest !== one.digest) return one;
  }
  return undefined;
}
