import { byFoldedName, dateFormatProblem, type Reach } from '@rowloom/expression';
import { type Diagnostic, groupBy, isError } from '@rowloom/values';
import type { Graph } from '../files/mapping.ts';
import { typeOf } from '../files/names.ts';
import { unfitTargets } from '../incremental/lints.ts';
import { type PortRef, parseEnd } from '../links.ts';
import { unloadedColumns } from '../lints/unloaded-columns.ts';
import { unusedPorts } from '../lints/unused-ports.ts';
import { atOwners, collapsed } from '../mapplets/collapse.ts';
import { type Expansion, expandMapplets, shapeProblem } from '../mapplets/expand.ts';
import { disagreeingHistories } from '../nodes/history-checks.ts';
import { isTableNode, kindOf } from '../nodes/index.ts';
import { columnsOfTable } from '../nodes/joins.ts';
import { callableOf } from '../nodes/lookup.ts';
import { columnName, NO_ROWS } from '../nodes/table-settings.ts';
import { asRunProblem, NO_VALUE } from '../parameters/bind.ts';
import { parametersOf } from '../parameters/of-mapping.ts';
import { keyOfParameter, type ResolvedParameters } from '../parameters/resolve.ts';
import {
  deadEnds,
  disagreeingSequences,
  emptiedForNothing,
  error,
  lookupsOnEmptiedTables,
  misplacedNodes,
  missingNodes,
  unknownConnections,
} from './graph-checks.ts';
import { orderNodes } from './order.ts';
import { disagreeingWriters, readsOfOwnFiles } from './own-files.ts';
import type { Surroundings } from './project-scope.ts';
import { duplicateNames, resolveNode } from './resolve-node.ts';
import type { Analysis, ResolvedNode } from './resolved.ts';
import { stageProblems } from './stage-checks.ts';

/** Types every port and finds every problem, with no connection to a database. */
export function analyse(graph: Graph, around: Surroundings = {}): Analysis {
  const expansion = expandMapplets(graph, around.mapplets);
  return collapsed(analyseExpanded(expansion, around), graph, expansion);
}

/**
 * The same for running it: with the nodes of its mapplets, and with values in its names and its SQL.
 * @param blinded the lookups that are to find nothing
 */
export function analyseToRun(
  graph: Graph,
  around: Surroundings = {},
  blinded: ReadonlySet<string> = new Set(),
): Analysis {
  const expansion = expandMapplets(graph, around.mapplets);
  const expanded = expansion.nodes.map((node) =>
    node.kind === 'lookup' && blinded.has(node.name) ? { ...node, filter: NO_ROWS } : node,
  );
  const analysis = analyseExpanded({ ...expansion, nodes: expanded }, around);
  const nodes = [...analysis.nodes].map(
    ([name, one]) => [name, { ...one, node: one.bound }] as const,
  );
  const diagnostics = analysis.diagnostics.map(asRunProblem);
  return { ...analysis, nodes: new Map(nodes), diagnostics, valid: !diagnostics.some(isError) };
}

function reachOf(
  { nodes }: Graph,
  parameters: ResolvedParameters,
  { functions = [] }: Surroundings,
): Reach {
  return {
    ports: new Map(),
    functions: byFoldedName(functions),
    parameters,
    lookups: byFoldedName(nodes.flatMap((node) => callableOf(node) ?? [])),
    tables: nodes.filter(isTableNode).map(({ name, table, columns }) => ({
      name,
      table,
      get columns() {
        return columnsOfTable(columns).map((one) => ({
          name: one.name,
          column: columnName(one),
          type: typeOf(one.type),
        }));
      },
    })),
  };
}

function analyseExpanded(graph: Expansion, around: Surroundings): Analysis {
  const parameters = parametersOf(graph, around);
  const reach = reachOf(graph, parameters, around);
  const { order, cycles } = orderNodes(graph.nodes, graph.links);
  const found = [
    ...(around.problems ?? []).map((problem) => error('damaged-file', problem)),
    ...graph.problems,
    ...duplicateNames(graph.nodes).map((name) =>
      error('duplicate-name', `Two nodes are named ${name}.`),
    ),
    ...duplicateNames(graph.parameters).map((name) =>
      error('duplicate-name', `Two parameters are named $$${name}.`),
    ),
    ...formatProblems(graph),
    ...missingNodes(graph),
    ...misplacedNodes(graph.nodes, around.isMapplet ? 'mapplet' : 'mapping'),
    ...cycles.map((cycle) => {
      const own = cycle.filter((name) => !graph.owners.has(name));
      const message = `The links form a cycle: ${(own.length > 1 ? own : cycle).join(' → ')}. Remove one of them.`;
      return error('cycle', message, { node: cycle[0] });
    }),
  ];
  const linksTo = groupBy(graph.links, (link) => parseEnd(link.to).node);
  const nodes = new Map<string, ResolvedNode>();
  for (const node of order) {
    const links = linksTo.get(node.name) ?? [];
    const { result, diagnostics } = resolveNode(node, links, { nodes, reach, parameters, around });
    nodes.set(node.name, result);
    for (const diagnostic of diagnostics) found.push(diagnostic);
  }
  const linksFrom = new Map<string, PortRef[]>();
  for (const [from, links] of groupBy(graph.links, (link) => link.from)) {
    linksFrom.set(
      from,
      links.map((link) => parseEnd(link.to)),
    );
  }
  found.push(...unusedProblems(graph, parameters, found));
  found.push(...wholeProblems(graph, { nodes, linksFrom }, around, found.some(isError)));
  // The mapping that uses a mapplet gives its parameters their values.
  const diagnostics = atOwners(found, graph).filter(
    ({ code }) => !around.isMapplet || code !== NO_VALUE,
  );
  const state = around.state ?? {};
  return {
    nodes,
    linksFrom,
    reach,
    parameters,
    state,
    conversions: graph.conversions,
    connections: around.connections,
    diagnostics,
    valid: !diagnostics.some(isError),
  };
}

function formatProblems({ conversions }: Graph): Diagnostic[] {
  const problem = conversions && dateFormatProblem(conversions.dateFormat);
  return problem ? [error('bad-format', `In the mapping's date format: ${problem}`)] : [];
}

/** The problem of a parameter that a node uses has been reported there. */
function unusedProblems(
  graph: Graph,
  parameters: ResolvedParameters,
  reported: readonly Diagnostic[],
): Diagnostic[] {
  const problems = (graph.parameters ?? []).flatMap(
    ({ name }) => parameters.get(keyOfParameter(name))?.problem ?? [],
  );
  return [...new Set(problems)]
    .filter((problem) => !reported.some(({ message }) => message === problem))
    .map((problem) => error('bad-parameter', problem));
}

function wholeProblems(
  graph: Graph,
  wiring: Pick<Analysis, 'nodes' | 'linksFrom'>,
  { connections, environment, isMapplet }: Surroundings,
  hasErrors: boolean,
): Diagnostic[] {
  const bound = [...wiring.nodes.values()].map((one) => one.bound);
  const strays = connections ? unknownConnections(bound, connections, environment) : [];
  const hasTarget = graph.nodes.some(
    (node) => kindOf(node).role === 'target' || node.kind === 'unsupported',
  );
  const unfinished = isMapplet
    ? shapeProblem(graph)
    : !hasTarget && 'The mapping has no target yet.';
  if (unfinished) return [error('no-target', unfinished), ...strays];
  if (hasErrors) return strays;
  return [
    ...deadEnds(wiring.nodes),
    ...unusedPorts(wiring),
    ...unloadedColumns(wiring),
    ...emptiedForNothing(wiring.nodes),
    ...lookupsOnEmptiedTables(wiring),
    ...stageProblems(wiring),
    ...readsOfOwnFiles(wiring),
    ...disagreeingWriters(wiring),
    ...disagreeingSequences(wiring),
    ...disagreeingHistories(bound.filter((node) => node.kind === 'target')),
    ...unfitTargets(wiring),
    ...strays,
  ];
}
