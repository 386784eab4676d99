import {
  type Analysis,
  blankTask,
  type Load,
  proceduresOf,
  SCRIPT_LABELS,
  SCRIPT_TIMES,
  scriptsOf,
  type TaskReport,
  tablesOf,
} from '@rowloom/mapping';
import { isError, RowloomError } from '@rowloom/values';
import { analyseIn, type LoadRequest, shownParameters } from './prepared-load.ts';
import { type Access, SavedState } from './state/load-state.ts';

export interface Variant {
  readonly load: Load;
  readonly analysis: Analysis;
}

/** The variant that is to run, with what was saved for it. */
export interface OpenLoad extends Variant {
  readonly saved: SavedState;
  readonly known: Partial<TaskReport>;
}

function variantOf(request: LoadRequest, load: Load, state?: Analysis['state']): Variant {
  const analysis = analyseIn(request, load, state);
  const invalid = analysis.diagnostics.find(isError);
  if (invalid) throw RowloomError.from(invalid);
  return { load, analysis };
}

/** The usual variant of a task, and then its full one. */
export function variantsOf(request: LoadRequest): [Variant, ...Variant[]] {
  const { full } = request;
  return [variantOf(request, request), ...(full ? [variantOf(request, full)] : [])];
}

/** Settles by the saved state which variant is to run, and what it is to read. */
export async function openLoad(
  request: LoadRequest,
  variants: ReturnType<typeof variantsOf>,
  access: Access,
): Promise<OpenLoad> {
  const [usual, full] = variants;
  const analyses = variants.map((one) => one.analysis);
  const saved = await SavedState.read(request, analyses, access);
  const isFull = !request.backfill && (request.isFull === true || saved.refreshDate === undefined);
  const chosen = full && isFull ? full : usual;
  const opened = await saved.open(chosen.analysis, usual.analysis, access.readers);
  const { load, analysis } = variantOf(request, chosen.load, opened);
  const known: Partial<TaskReport> = {
    mapping: load.name,
    variant: full && (isFull ? 'full' : 'incremental'),
    parameters: shownParameters(analysis, load),
    state: saved.shown(analysis),
    lookedUp: tablesOf(analysis)
      .filter(({ kind }) => kind === 'lookup')
      .map(({ connection, schema, table }) => ({ connection, schema, table })),
  };
  return { load, analysis, saved, known };
}

export function blankLoad({ name }: { readonly name: string }): TaskReport {
  return blankTask({ name, kind: 'mapping', mapping: name }, 'running');
}

/** What a load does beside its change sets, as a clause. Nothing can tell what that changes. */
export function sideEffectOf({ load, analysis }: Variant): string | undefined {
  const when = SCRIPT_TIMES.find((one) => scriptsOf(load, analysis, [one]).length > 0);
  if (when) return `it has ${SCRIPT_LABELS[when]}`;
  const [procedure] = proceduresOf(analysis);
  return procedure && `${procedure.name} calls a procedure`;
}
