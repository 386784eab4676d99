import { isError, RowloomError } from '@rowloom/values';
import { analyseToRun } from '../analysis/analyse.ts';
import { liveNodes } from '../analysis/lineage.ts';
import type { LoadState, ProjectScope, Surroundings } from '../analysis/project-scope.ts';
import type { Analysis } from '../analysis/resolved.ts';
import type { Graph } from '../files/mapping.ts';
import { isOfIncrement } from '../incremental/lints.ts';
import { isTableNode, type TableNode } from '../nodes/index.ts';
import { SCRIPT_TIMES, type ScriptTime } from '../nodes/scripts.ts';
import type { SourceNode } from '../nodes/source.ts';
import type { TargetNode } from '../nodes/target.ts';
import { boundName, NO_VALUE } from '../parameters/bind.ts';
import { parametersOf } from '../parameters/of-mapping.ts';
import { type Layer, parametersIn } from '../parameters/resolve.ts';
import { spliceSql } from '../sql-text/splice.ts';
import { statementsOf } from '../sql-text/statements.ts';
import type { Script, Variant } from './task.ts';
import { lookupsToBlind, withVariant } from './variant.ts';

/** A mapping with all that a task and its workflow say about it. Plain data, since it crosses to a child process. */
export interface Load {
  readonly name: string;
  readonly mapping: Graph;
  readonly variant?: Variant;
  readonly isFullVariant?: boolean;
  readonly layers?: readonly Layer[];
  /** For each connection that the mapping names, the one to use in its place. */
  readonly swaps?: Readonly<Record<string, string>>;
}

/** The name that a mapping's saved state goes by. A rename leaves it as it was. */
export function savedNameOf({ name, mapping }: Pick<Load, 'name' | 'mapping'>): string {
  return mapping.savedAs ?? name;
}

export function surroundingsOf(
  load: Omit<Load, 'name'>,
  project: ProjectScope,
  state?: LoadState,
): Surroundings {
  const around = { ...project, layers: load.layers, state };
  const swaps = Object.entries(load.swaps ?? {});
  const parameters = swaps.some(([, to]) => to.includes('$'))
    ? parametersOf(load.mapping, around)
    : new Map();
  return {
    ...around,
    swaps: Object.fromEntries(swaps.map(([from, to]) => [from, boundName(to, parameters)])),
  };
}

export function analyseLoad(load: Load, project: ProjectScope, state?: LoadState): Analysis {
  const { mapping, variant = {} } = load;
  const [graph, around] = [withVariant(mapping, variant), surroundingsOf(load, project, state)];
  const analysis = analyseToRun(graph, around);
  const blinded = lookupsToBlind(analysis, variant);
  const final = blinded.size > 0 ? analyseToRun(graph, around, blinded) : analysis;
  if (!load.isFullVariant) return final;
  const diagnostics = final.diagnostics.filter((one) => !isOfIncrement(one));
  return { ...final, diagnostics, valid: !diagnostics.some(isError) };
}

/** The nodes with tables that a run reads or writes. */
export function tablesOf(analysis: Analysis): TableNode[] {
  const live = liveNodes(analysis);
  const searched = new Set([...live].flatMap((name) => analysis.nodes.get(name)?.searches ?? []));
  return [...analysis.nodes.values()]
    .map(({ bound }) => bound)
    .filter(isTableNode)
    .filter(({ name }) => live.has(name) || searched.has(name));
}

/** Those that are not files. */
export function databaseTargetsOf({ nodes }: Analysis): TargetNode[] {
  return [...nodes.values()].flatMap(({ bound, connection }) =>
    bound.kind === 'target' && connection?.kind !== 'file' ? bound : [],
  );
}

export function sourcesOf(analysis: Analysis): SourceNode[] {
  return tablesOf(analysis).filter((node) => node.kind === 'source');
}

export function incrementalSourcesOf(analysis: Analysis): SourceNode[] {
  return sourcesOf(analysis).filter(({ load }) => load?.type === 'incremental');
}

export interface BoundScript {
  readonly connection: string;
  readonly statements: readonly string[];
  /** The source or target that has it, unless it is a task's. */
  readonly node?: string;
}

/** The statements of a script, with the values of its parameters. */
export function bindScript(
  { connection, sql }: Script,
  parameters: Analysis['parameters'],
  usual: string | undefined,
  connections: ProjectScope['connections'],
): BoundScript {
  for (const { name, problem, origin } of parametersIn([sql, connection ?? ''], parameters)) {
    if (problem) throw new RowloomError('bad-parameter', problem);
    if (origin === undefined) throw new RowloomError(NO_VALUE, `${name} has no value.`);
  }
  const name = connection ? boundName(connection, parameters) : usual;
  if (name === undefined)
    throw new RowloomError('no-connection', 'Choose the connection of this SQL.');
  const kind = connections?.find((one) => one.name === name)?.kind;
  return { connection: name, statements: statementsOf(spliceSql(sql, parameters, kind), kind) };
}

export function taskScriptsOf(load: Load, analysis: Analysis, when: ScriptTime): BoundScript[] {
  const usual = databaseTargetsOf(analysis)[0]?.connection;
  return (load.variant?.[when] ?? [])
    .map((script) => bindScript(script, analysis.parameters, usual, analysis.connections))
    .filter(({ statements }) => statements.length > 0);
}

/** Those of the sources and then of the targets, of some nodes or of all that a run uses. */
export function nodeScriptsOf(
  analysis: Analysis,
  when: ScriptTime,
  among: ReadonlySet<string> = liveNodes(analysis),
): BoundScript[] {
  return ['source', 'target'].flatMap((kind) =>
    [...analysis.nodes.values()].flatMap(({ bound, connection }) => {
      const sql = bound.kind === 'source' || bound.kind === 'target' ? bound[when] : undefined;
      if (!sql || bound.kind !== kind || !among.has(bound.name) || !isTableNode(bound)) return [];
      const statements = statementsOf(sql, connection?.kind);
      return statements.length > 0
        ? { connection: bound.connection, statements, node: bound.name }
        : [];
    }),
  );
}

/** Those of the task and of the nodes. */
export function scriptsOf(
  load: Load,
  analysis: Analysis,
  times: readonly ScriptTime[] = SCRIPT_TIMES,
): BoundScript[] {
  return times.flatMap((when) => [
    ...taskScriptsOf(load, analysis, when),
    ...nodeScriptsOf(analysis, when),
  ]);
}
