import { declaredKeyOf, mentionsIn } from '@rowloom/expression';
import {
  analyse,
  cursorCandidates,
  type Graph,
  keyOfParameter,
  type LoadSetting,
  type MappingTask,
  type SourceNode,
  tableLabel,
} from '@rowloom/mapping';
import { describeDiagnostic, groupBy, isError } from '@rowloom/values';
import type { ProjectFiles } from '@rowloom/workflow';
import { mappingTasksOf, readableNames } from './uses.ts';

const LOAD_FIELDS = ['condition', 'changedAt', 'incrementalCondition'];

/** A source of a mapping, and how it is loaded. */
export interface Entity {
  readonly mapping: string;
  readonly node: string;
  readonly connection: string;
  readonly table: string;
  /** Its own, and those that tasks put in its place. They hold for every type of load. */
  readonly filters: readonly { readonly text: string; readonly task?: string }[];
  /** What decides which rows it reads, beside its load type, in words. */
  readonly filteredBy: readonly string[];
  readonly load?: LoadSetting;
  /** The columns that could tell when a row changed. */
  readonly cursors: readonly string[];
  /** What is wrong with its load, or keeps that from running. */
  readonly problem?: string;
}

function ownFiltering({ filter = '', sql = '' }: SourceNode, { parameters = [] }: Graph): string[] {
  const variables = parameters.flatMap(({ name, aggregation }) =>
    aggregation ? keyOfParameter(name) : [],
  );
  const mentions = mentionsIn(`${filter} ${sql}`).map((mention) =>
    variables.includes(declaredKeyOf(mention)) ? `the variable ${mention}` : mention,
  );
  return filter && mentionsIn(filter).length === 0 ? ['its filter', ...mentions] : mentions;
}

function entitiesOf(mapping: string, tasks: readonly MappingTask[], files: ProjectFiles): Entity[] {
  const graph = files.mapping(mapping);
  const sources = graph.nodes.filter((node) => node.kind === 'source');
  const { diagnostics = [] } = sources.some(({ load }) => load) ? analyse(graph, files.scope) : {};
  const errors = diagnostics.filter(isError);
  const invalid = errors[0] && `The mapping cannot run. ${describeDiagnostic(errors[0])}`;
  return sources.map((source) => {
    const { name: node, connection, filter, load, columns, sql } = source;
    const own = errors.find((one) => one.node === node && LOAD_FIELDS.includes(one.field ?? ''));
    const problem = own?.message ?? (load && invalid);
    const table = sql === undefined ? tableLabel(source) : 'SQL query';
    const cursors = cursorCandidates(columns);
    const ofTasks = tasks.flatMap(({ name: task, filters = {} }) =>
      Object.entries(filters).flatMap(([of, text]) => (of === node && text ? { text, task } : [])),
    );
    const filters = [...(filter ? [{ text: filter }] : []), ...ofTasks];
    const byTasks = ofTasks.map(({ task }) => `the task ${task}`);
    const filteredBy = [...new Set([...ownFiltering(source, graph), ...byTasks])];
    return { mapping, node, connection, table, filters, filteredBy, load, cursors, problem };
  });
}

export function listEntities(files: ProjectFiles): Entity[] {
  const byMapping = groupBy(mappingTasksOf(files), ({ mapping }) => mapping);
  return readableNames(files, 'mapping').flatMap((name) =>
    entitiesOf(name, byMapping.get(name) ?? [], files),
  );
}
