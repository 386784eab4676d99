import { didYouMean } from '@rowloom/expression';
import { type Diagnostic, groupBy, type Place } from '@rowloom/values';
import { lacking } from '../files/environment.ts';
import type { Graph } from '../files/mapping.ts';
import { parseEnd } from '../links.ts';
import { hasConnection, kindOf, type MappingNode } from '../nodes/index.ts';
import { callableOf, type LookupNode } from '../nodes/lookup.ts';
import { sharedSequencesOf } from '../nodes/sequence.ts';
import { isSameTable, NO_ROWS } from '../nodes/table-settings.ts';
import type { TargetNode } from '../nodes/target.ts';
import { liveNodes } from './lineage.ts';
import type { ConnectionFacts } from './project-scope.ts';
import type { Analysis } from './resolved.ts';
import { targetsBefore, targetsOf } from './stages.ts';

export function error(code: string, message: string, place?: Place): Diagnostic {
  return { code, severity: 'error', message, ...place };
}

function warning(code: string, message: string, place?: Place): Diagnostic {
  return { code, severity: 'warning', message, ...place };
}

export function missingNodes({ nodes, links }: Graph): Diagnostic[] {
  const names = new Set(nodes.map((node) => node.name));
  const reported = new Set<string>();
  return links.flatMap((link) => {
    const ends = [parseEnd(link.from).node, parseEnd(link.to).node];
    const name = ends.find((end) => !names.has(end) && !reported.has(end));
    for (const end of ends) reported.add(end);
    if (name === undefined) return [];
    const message = `The link from ${link.from} to ${link.to} names a node ${name} that the mapping does not have.`;
    return error('dangling-link', message + didYouMean(name, names), {
      node: ends.find((end) => names.has(end)),
    });
  });
}

export function deadEnds(nodes: Analysis['nodes']): Diagnostic[] {
  const live = liveNodes({ nodes });
  return [...nodes.values()]
    .filter(({ node }) => kindOf(node).role !== 'call')
    .filter(({ node }) => !live.has(node.name) && !isSearched(node.name, nodes))
    .map(({ node }) => {
      const cause = callableOf(node) ? `Nothing calls :LKP.${node.name}` : 'It leads to no target';
      return warning('dead-end', `${cause}, so a run leaves it out.`, { node: node.name });
    });
}

function isSearched(name: string, nodes: Analysis['nodes']): boolean {
  return [...nodes.values()].some(({ searches }) => searches.includes(name));
}

export function emptiedForNothing(nodes: Analysis['nodes']): Diagnostic[] {
  const targets = [...nodes.values()].flatMap(({ bound: node, flags }) =>
    node.kind === 'target' ? [{ node, flags }] : [],
  );
  const inserting = targets.filter(
    ({ node, flags }) => node.updateElseInsert || (flags?.has('insert') ?? true),
  );
  return targets
    .filter(({ node }) => node.truncate && !inserting.some((one) => isSameTable(one.node, node)))
    .map(({ node }) =>
      error(
        'truncate-without-insert',
        'It empties the table, but no row is ever flagged to insert into it.',
        { node: node.name },
      ),
    );
}

export function lookupsOnEmptiedTables(analysis: Pick<Analysis, 'nodes'>): Diagnostic[] {
  const emptied = targetsOf(analysis).filter((node) => node.truncate);
  const isEmptiedAfter = (lookup: LookupNode, target: TargetNode): boolean =>
    isSameTable(target, lookup) && !targetsBefore(analysis, lookup.name).includes(target);
  return [...analysis.nodes.values()]
    .flatMap(({ bound }) => (bound.kind === 'lookup' && bound.filter !== NO_ROWS ? bound : []))
    .filter((lookup) => emptied.some((target) => isEmptiedAfter(lookup, target)))
    .map(({ name, table }) => {
      const message = `It sees ${table} as it was before the run, although a target empties that table.`;
      return warning('lookup-on-emptied-table', message, { node: name });
    });
}

export function unknownConnections(
  nodes: readonly MappingNode[],
  connections: readonly ConnectionFacts[],
  environment?: string,
): Diagnostic[] {
  const known = connections.map(({ name }) => name);
  const strays = nodes
    .filter(hasConnection)
    .filter(({ connection }) => /^[^$]+$/.test(connection) && !known.includes(connection));
  return [...groupBy(strays, (node) => node.connection)].map(([name, [first]]) => {
    const message = lacking(`connection ${name}`, environment) + didYouMean(name, known);
    return error('unknown-connection', message, { node: first?.name, field: 'connection' });
  });
}

export function misplacedNodes(
  nodes: readonly MappingNode[],
  home: 'mapping' | 'mapplet',
): Diagnostic[] {
  return nodes
    .filter((node) => (kindOf(node).onlyIn ?? home) !== home)
    .map((node) =>
      error('not-allowed-here', `A ${home} has no ${kindOf(node).label}.`, { node: node.name }),
    );
}

export function disagreeingSequences(analysis: Pick<Analysis, 'nodes'>): Diagnostic[] {
  const namesakes = groupBy(sharedSequencesOf(analysis), ({ shared }) => shared);
  return [...namesakes.values()].flatMap(([first, ...others]) => {
    const message = `It shares its counter with ${first.name}, and so needs the same start and increment.`;
    return others
      .filter(({ start, increment }) => start !== first.start || increment !== first.increment)
      .map(({ name }) => error('bad-sequence', message, { node: name }));
  });
}
