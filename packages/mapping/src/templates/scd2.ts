import { BIGINT, TIMESTAMP } from '@rowloom/values';
import type { Mapping } from '../files/mapping.ts';
import { NEXTVAL } from '../nodes/sequence.ts';
import { columnName, type TableColumn } from '../nodes/table-settings.ts';
import { findByName } from '../table-shape.ts';
import { ChangeDetection } from './change-detection.ts';
import { LoadDraft, refuse } from './load-draft.ts';
import { DEFAULT_VALID_TO, type TemplateRequest } from './request.ts';

export function scd2Template(request: TemplateRequest): Mapping {
  const {
    source,
    target,
    surrogateKey = 'sk',
    validFrom = 'valid_from',
    validTo = DEFAULT_VALID_TO,
  } = request;
  const draft = new LoadDraft(request, [
    { name: surrogateKey, type: BIGINT, nullable: false },
    { name: validFrom, type: TIMESTAMP, nullable: false },
    { name: validTo, type: TIMESTAMP, nullable: true },
  ]);
  const need = (name: string, option: string): TableColumn =>
    draft.findTarget(name) ??
    refuse(`${target.table} has no column ${name}. Add it, or name another with ${option}.`);
  const surrogate = need(surrogateKey, '--surrogate-key');
  const [start, end] = [need(validFrom, '--valid-from'), need(validTo, '--valid-to')];
  if (end.notNull)
    refuse(`${validTo} is NULL while a version is current, but in ${target.table} it is NOT NULL.`);

  const isHandle = draft.identifiesRows(surrogate);
  const changes = new ChangeDetection(draft, isHandle ? surrogate : undefined);
  changes.lookup.filter = `ISNULL(${changes.lookedUp(end)})`;
  // A surrogate key that the table does not keep unique may be shared by versions, or be NULL.
  const version = isHandle
    ? [surrogate]
    : [...changes.key.map((pair) => pair.target), start, surrogate];
  const stored = version.map((column) => [changes.routeStored(column), column.name] as const);
  const now = changes.routeComputed('load_time', 'SESSSTARTTIME');
  // Left unlinked, the end of a new version would take the column's default.
  const hasDefault = target.shape && findByName(target.shape.columns, columnName(end))?.hasDefault;
  const openEnd = hasDefault
    ? changes.routeComputed('open_end', 'IIF(FALSE, SESSSTARTTIME, NULL)')
    : undefined;

  const sequence = draft.add('sequence', surrogate.name, 4, -0.2);
  const inserts = [
    [changes.newRows, draft.addTarget('new_key', 5, 0.6, [surrogate])],
    [changes.changedRows, draft.addTarget('new_version', 5, 1.6, [surrogate])],
  ] as const;
  for (const [rows, instance] of inserts) {
    draft.link(sequence.name, NEXTVAL, instance.name, surrogate.name);
    draft.fill(rows, instance, draft.pairs);
    draft.link(rows, now, instance.name, start.name);
    if (openEnd) draft.link(rows, openEnd, instance.name, end.name);
  }

  const strategy = draft.add('updateStrategy', 'close', 4, 2.6);
  strategy.expression = 'DD_UPDATE';
  draft.carry(changes.changedRows, strategy, [...stored.map(([port]) => port), now]);
  const closing = draft.addTarget('close_version', 5, 2.6, version);
  for (const [port, column] of stored) draft.link(strategy.name, port, closing.name, column);
  draft.link(strategy.name, now, closing.name, end.name);

  draft.mapping.description = `Type 2: keeps every version of the rows of ${source.table} in ${target.table}.`;
  return draft.mapping;
}
