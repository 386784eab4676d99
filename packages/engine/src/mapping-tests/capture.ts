import { DATABASE_MISSING, readState } from '@rowloom/connectors';
import {
  type Analysis,
  CAPTURE_LIMITS,
  databaseTargetsOf,
  type GivenRows,
  type GroupRef,
  groupKey,
  type LoadState,
  MAIN_GROUP,
  type MappingTest,
  type Preview,
  savedNameOf,
  sourcesOf,
  type TestState,
  type TestTable,
  testStateOf,
  testTablesOf,
  type Values,
} from '@rowloom/mapping';
import { codeOf } from '@rowloom/values';
import { analyseIn, type LoadRequest } from '../prepared-load.ts';
import { previewMapping } from '../preview/preview.ts';
import { type Readers, withReaders } from '../readers.ts';
import { TableCapture } from './captured-rows.ts';
import { searchesOf } from './searches.ts';

/** What a preview starts from, in the terms of a test. */
export interface Capture extends Pick<MappingTest, 'given' | 'parameters' | 'state'> {
  /** The tables of which it has only some rows. */
  readonly partial: readonly string[];
}

/** Previews a mapping, and takes the rows and values that went into that. Writes nothing. */
export async function captureGiven(request: LoadRequest): Promise<Capture> {
  const groups = groupsToPreview(analyseIn(request, request));
  const preview = await previewMapping({ ...request, groups, sample: CAPTURE_LIMITS.source });
  const state = loadStateOf(preview);
  const isFull = state.lastRun === undefined && request.full?.name === request.name;
  const analysis = analyseIn(request, (isFull && request.full) || request, state);
  return withReaders(request, async (readers) => {
    const [given, partial] = [new Map<string, GivenRows>(), new Set<string>()];
    for (const table of givenTablesOf(analysis)) {
      const captured = await new TableCapture(table, analysis, preview).rows(readers);
      given.set(table.name, captured.given);
      if (captured.isPart) partial.add(table.name);
    }
    return {
      parameters: unlessEmpty(parametersOf(preview, analysis)),
      state: unlessEmpty(await stateOf(preview, analysis, request, readers)),
      given: Object.fromEntries(given),
      partial: [...partial],
    };
  });
}

function unlessEmpty(values: Values): Values | undefined {
  return Object.keys(values).length > 0 ? values : undefined;
}

function givenTablesOf(analysis: Analysis): TestTable[] {
  return testTablesOf(analysis).filter(({ kind }) => kind !== 'file');
}

function groupsToPreview(analysis: Analysis): GroupRef[] {
  const searched = givenTablesOf(analysis)
    .flatMap(({ nodes }) => nodes.flatMap((node) => searchesOf(node, analysis)))
    .flatMap((search) => search.map(({ among: { node, group } }) => ({ node, group })));
  const sources = sourcesOf(analysis).map(({ name }) => ({ node: name, group: MAIN_GROUP }));
  return [...new Map([...sources, ...searched].map((one) => [groupKey(one), one])).values()];
}

function loadStateOf({ state }: Preview): LoadState {
  const variables = state.flatMap(({ kind, label, before }) =>
    kind === 'variable' && before !== null ? [[label.toUpperCase(), before] as const] : [],
  );
  return {
    lastRun: state.find(({ kind }) => kind === 'refresh')?.before ?? undefined,
    variables: Object.fromEntries(variables),
  };
}

/** Code stays in the project's files, a variable is state, and a mapplet has its values from its node. */
function parametersOf({ parameters }: Preview, analysis: Analysis): Values {
  const entries = parameters.flatMap(({ name, value, origin }) => {
    const { use, aggregation, aliases } = analysis.parameters.get(name.toUpperCase()) ?? {};
    const isPlain = name.startsWith('$$') && use !== 'fragment' && !aggregation && !aliases;
    return isPlain && origin !== undefined ? [[name.slice(2), value] as const] : [];
  });
  return Object.fromEntries(entries);
}

async function stateOf(
  preview: Preview,
  analysis: Analysis,
  request: LoadRequest,
  readers: Readers,
): Promise<Values> {
  const values: Values = {};
  for (const state of testStateOf(analysis, savedNameOf(request), request.owner)) {
    const value =
      state.kind === 'sequence'
        ? ((await savedSequence(state, analysis, readers)) ?? request.savedState?.[state.name])
        : preview.state.find(({ name }) => name === state.name)?.before;
    if (typeof value === 'string') values[state.label] = value;
  }
  return values;
}

async function savedSequence(
  { name }: TestState,
  analysis: Analysis,
  readers: Readers,
): Promise<string | undefined> {
  for (const target of databaseTargetsOf(analysis)) {
    const saved = await readers
      .with(target.connection, (reader) => readState(reader, target, [name]))
      .catch((error) => {
        if (codeOf(error) !== DATABASE_MISSING) throw error;
      });
    if (saved?.has(name)) return saved.get(name);
  }
  return undefined;
}
