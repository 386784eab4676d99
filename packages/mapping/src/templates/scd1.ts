import type { Mapping } from '../files/mapping.ts';
import { findByName } from '../table-shape.ts';
import { comparedPairs } from './change-detection.ts';
import type { Bookkeeping } from './column-pairs.ts';
import { addIncomingRows } from './incoming-rows.ts';
import { LoadDraft } from './load-draft.ts';
import { addMerge, type Merge } from './merge.ts';
import { type TemplateRequest, UNKNOWN_KEY } from './request.ts';
import { surrogateColumn } from './versioning.ts';

/** A dimension with one row for each key, and with a surrogate key if the target has one. */
export function oneRowDimension(
  request: TemplateRequest,
  bookkeeping: readonly Bookkeeping[] = [],
  alsoUpdates?: (draft: LoadDraft) => Merge['alsoUpdates'],
): Mapping {
  const wanted = surrogateColumn(request.surrogateKey);
  const isNamed = request.surrogateKey !== undefined;
  // A column that the source has too is copied like any other.
  const generates = isNamed || !findByName(request.source.shape.columns, wanted.name);
  const draft = new LoadDraft(request, generates ? [wanted, ...bookkeeping] : bookkeeping);
  const usual = generates ? draft.findTarget(wanted.name) : undefined;
  const surrogate = isNamed ? draft.needTarget(wanted) : usual;
  const key = draft.businessKey();
  addIncomingRows(draft, { key, ports: draft.ports });
  const compared = comparedPairs(draft, key);
  const inserts = addMerge(draft, { key, compared, surrogate, alsoUpdates: alsoUpdates?.(draft) });
  const unknownKey = request.unknownMember ? (request.unknownKey ?? UNKNOWN_KEY) : undefined;
  inserts.history = {
    key: key.map(({ target }) => target.name),
    surrogateKey: surrogate?.name,
    unknownKey,
  };
  return draft.mapping;
}

export function scd1Template(request: TemplateRequest): Mapping {
  const { source, target } = request;
  const description = `Type 1: inserts new rows of ${source.table} into ${target.table}, and overwrites changed ones.`;
  return { ...oneRowDimension(request), description };
}
