import type { Mapping } from '../files/mapping.ts';
import { columnName, type TableColumn } from '../nodes/table-settings.ts';
import { addAbsentKeys, type Stamp } from './absent-keys.ts';
import { ChangeDetection, comparedPairs } from './change-detection.ts';
import type { ColumnPair } from './column-pairs.ts';
import { NOW, timeLiteral } from './formulas.ts';
import { addIncomingRows, type CurrentFilter } from './incoming-rows.ts';
import { LoadDraft } from './load-draft.ts';
import { refuse } from './options.ts';
import { addOverwriting } from './overwrite.ts';
import type { TemplateRequest } from './request.ts';
import { DAWN, UnknownMember } from './unknown-member.ts';
import { VersionWriter } from './version-writer.ts';
import { historyColumns, Versioning } from './versioning.ts';

export function scd2Template(request: TemplateRequest): Mapping {
  const columns = historyColumns(request);
  const draft = new LoadDraft(request, columns);
  const versioning = new Versioning(draft, columns);
  const { surrogate, start, end, version } = versioning;
  const key = draft.businessKey();
  const { compared, overwritten } = byType(draft, key);
  const current: CurrentFilter = (read) => versioning.current(read);
  const unknown = UnknownMember.of(draft, surrogate, key);
  const witness = draft.identifiesRows(surrogate) ? surrogate : undefined;
  const keyColumns = key.map(({ target }) => target);
  // A surrogate key that the table does not keep unique may be shared by versions, or be NULL.
  const handle = witness
    ? [witness]
    : [...keyColumns, start, version, surrogate].filter((one) => one !== undefined);

  addIncomingRows(draft, { key, ports: draft.ports, current });
  const seesClosed = versioning.closes && Boolean(version ?? (request.deletes && end));
  const comparison = { key, compared, overwritten, witness, current, unknown, seesClosed };
  const changes = new ChangeDetection(draft, comparison);
  // The way to the overwritten versions is one node longer than the others.
  if (overwritten.length > 0) draft.column++;
  const writer = new VersionWriter(draft, versioning, changes);
  writer.insert().history = { ...versioning.setting(keyColumns), unknownKey: unknown?.key };
  if (versioning.closes) writer.close(handle);
  if (overwritten.length > 0)
    addOverwriting(draft, changes.flags.name, { key, columns: overwritten, handle });
  const closing = [...stamp('end', NOW, end), ...versioning.closingFlag];
  if (request.deletes) addAbsentKeys(draft, { key, handle, current, unknown, closing });
  unknown?.insert([
    ...stamp('start', timeLiteral(DAWN), start),
    ...versioning.opening,
    ...stamp('version', '1', version),
  ]);
  draft.mapping.description = `Type 2: keeps every version of the rows of ${request.source.table} in ${request.target.table}.`;
  return draft.mapping;
}

function stamp(name: string, expression: string, column: TableColumn | undefined): Stamp[] {
  return column ? [[name, expression, column]] : [];
}

function byType(
  draft: LoadDraft,
  key: readonly ColumnPair[],
): Record<'compared' | 'overwritten', ColumnPair[]> {
  const all = comparedPairs(draft, key);
  const named = draft.pairsNamed(draft.request.overwrite ?? [], '--overwrite');
  const stray = named.find((pair) => !all.includes(pair));
  if (stray)
    refuse(`--overwrite names ${columnName(stray.source)}, which is of the key or ignored.`);
  // The stamps of a row move with its type 1 columns too, whose changes are to make no version.
  const { changedAt, orderBy } = draft.request;
  const stamps = [changedAt, orderBy].flatMap((name) =>
    name !== undefined && named.length > 0 ? draft.pairsNamed([name], '--ignore') : [],
  );
  return {
    compared: all.filter((pair) => !named.includes(pair) && !stamps.includes(pair)),
    overwritten: all.filter((pair) => named.includes(pair)),
  };
}
