import { foldName } from '@rowloom/expression';
import { formatType, STRING } from '@rowloom/values';
import { analyse } from '../analysis/analyse.ts';
import type { Surroundings } from '../analysis/project-scope.ts';
import { nodeNamed } from '../editing/edit-nodes.ts';
import { takenPortNames } from '../editing/edit-ports.ts';
import { freeName } from '../files/names.ts';
import { formatEnd, type GroupRef, groupKey, MAIN_GROUP, type PortRef } from '../links.ts';
import { inputsIn } from '../nodes/index.ts';
import { columnName, isSameTable } from '../nodes/table-settings.ts';
import { creatorOf, type TargetNode } from '../nodes/target.ts';
import { refetchOf } from './refetch.ts';
import { type Route, routesFrom } from './routes.ts';
import { type Filled, listed, trackChanges } from './track-changes.ts';
import type { DrawnGraph } from './update-branch.ts';

export interface Carried {
  /** The ports that reached a target. */
  readonly ports: readonly string[];
  readonly targets: readonly string[];
  /** What was left undone, or is for the user to decide. */
  readonly notes: readonly string[];
  /** Nothing was done, since the load would have missed changes. */
  readonly isHeldBack?: boolean;
}

export interface CarryOptions {
  readonly onlyTo?: readonly string[];
  /** Also where the test for changes cannot be made to compare them. */
  readonly uncompared?: boolean;
}

/**
 * Links outputs on to the targets that take their neighbours, with an input at each node on the way.
 * It changes nothing if a load would then miss the changes of a column.
 */
export function carryPorts(
  graph: DrawnGraph,
  from: GroupRef,
  ports: readonly string[],
  around: Surroundings = {},
  { onlyTo, uncompared = false }: CarryOptions = {},
): Carried {
  const { nodes, links, layout } = graph;
  const trial = { ...graph, ...structuredClone({ nodes, links, layout }) };
  const { filled, ...carried } = fromWhereRead(trial, from, ports, around, (start, names) =>
    linkOnward(trial, start, names, around, onlyTo),
  );
  const { notes, missed } = trackChanges(trial, filled, around);
  if (missed.length > 0 && !uncompared)
    return { ports: [], targets: [], notes: missed, isHeldBack: true };
  Object.assign(
    graph,
    { nodes: trial.nodes, links: trial.links },
    layout && { layout: trial.layout },
  );
  return { ...carried, notes: [...carried.notes, ...notes, ...missed] };
}

type Linked = Carried & { readonly filled: Filled };

/** Where a lookup fetches a source's rows again by their keys, the columns are taken from that lookup. */
function fromWhereRead(
  graph: DrawnGraph,
  from: GroupRef,
  ports: readonly string[],
  around: Surroundings,
  link: (from: GroupRef, ports: readonly string[]) => Linked,
): Linked {
  const source = nodeNamed(graph, from.node);
  if (source.kind !== 'source') return link(from, ports);
  const refetch = refetchOf(analyse(graph, around), from);
  const lookup = refetch && nodeNamed(graph, refetch.name);
  if (lookup?.kind !== 'lookup') return link(from, ports);
  const taken = new Set(takenPortNames(lookup).map(foldName));
  const added = source.columns
    .filter(
      ({ name, of }) => ports.includes(name) && of === undefined && !taken.has(foldName(name)),
    )
    .map((column) => ({ ...column, key: undefined, notNull: undefined }));
  const known = lookup.columns;
  lookup.columns = [...known, ...added];
  const linked = link({ node: lookup.name, group: MAIN_GROUP }, ports);
  lookup.columns = [...known, ...added.filter(({ name }) => linked.ports.includes(name))];
  return linked;
}

function linkOnward(
  graph: DrawnGraph,
  from: GroupRef,
  ports: readonly string[],
  around: Surroundings,
  onlyTo?: readonly string[],
): Linked {
  const analysis = analyse(graph, around);
  const outputs = analysis.nodes.get(from.node)?.outputs.find(({ name }) => name === from.group);
  const wanted = outputs?.ports.filter(({ name }) => ports.includes(name)) ?? [];
  const routes = routesFrom(analysis, from).filter(
    ({ target }) => onlyTo?.includes(target.name) ?? true,
  );
  const [reached, targets, notes] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const fed = new Set(graph.links.map(({ to }) => to));
  const filled = new Map<TargetNode, string[]>();
  const made = new Map<string, string>();
  const taken = new Map<string, string[]>();
  const link = (start: PortRef, end: PortRef): void => {
    graph.links.push({ from: formatEnd(start), to: formatEnd(end) });
    fed.add(formatEnd(end));
  };

  const inputFor = (start: PortRef, to: GroupRef, original: string): string => {
    const linked = analysis.linksFrom
      .get(formatEnd(start))
      ?.find((end) => groupKey(end) === groupKey(to));
    if (linked) return linked.port;
    const node = nodeNamed(graph, to.node);
    const key = `${node.kind === 'union' ? to.node : groupKey(to)} ${original}`;
    const inputs = inputsIn(node, to.group) ?? [];
    const isFree = !fed.has(formatEnd({ ...to, port: start.port }));
    let port = made.get(key) ?? inputs.find(({ name }) => isFree && name === start.port)?.name;
    if (port === undefined) {
      const names = taken.get(to.node) ?? takenPortNames(node, to.group);
      port = freeName(start.port, names);
      names.push(port);
      taken.set(to.node, names);
      inputs.push({ name: port });
    }
    made.set(key, port);
    if (!fed.has(formatEnd({ ...to, port }))) link(start, { ...to, port });
    if (node.kind === 'union')
      notes.add(`Link the new port in the other inputs of ${to.node} too.`);
    return port;
  };

  const follow = ({ hops, target, affix }: Route): void => {
    const node = nodeNamed(graph, target.name);
    if (node.kind !== 'target') return;
    const alike = graph.nodes.filter(
      (one): one is TargetNode => one.kind === 'target' && isSameTable(one, node),
    );
    const canGrow =
      creatorOf(graph.nodes, node) !== undefined ||
      analysis.nodes.get(node.name)?.connection?.kind === 'file';
    const columns = new Map(node.columns.map((one) => [foldName(columnName(one)), one.name]));
    const [missing, loaded]: [string[], string[]] = [[], []];
    for (const { name, type } of wanted) {
      const full = affix.prefix + name + affix.suffix;
      let column = columns.get(foldName(full)) ?? columns.get(foldName(name));
      if (column === undefined && canGrow) {
        column = full;
        for (const { columns: own } of alike)
          if (!own.some((one) => foldName(one.name) === foldName(full)))
            own.push({ name: full, type: formatType(type ?? STRING) });
        notes.add(`If ${node.table} exists already, Problems offers to add the new columns to it.`);
      }
      if (column === undefined) missing.push(name);
      if (column === undefined || fed.has(`${node.name}.${column}`)) continue;
      let port = name;
      for (const hop of hops) {
        const start = { ...hop.from, port };
        if (hop.to.node === node.name) link(start, { ...hop.to, port: column });
        else port = inputFor(start, hop.to, name);
      }
      loaded.push(column);
      reached.add(name);
      targets.add(node.name);
    }
    if (missing.length > 0)
      notes.add(
        `${node.table} has no column for ${listed(missing)}. Add it to the table, then refresh the target's columns.`,
      );
    if (loaded.length > 0) filled.set(node, loaded);
    for (const { to } of loaded.length > 0 ? hops : []) {
      const passed = nodeNamed(graph, to.node);
      if (passed.kind === 'aggregator')
        notes.add(`${to.node} gives the value of each group's last row.`);
      if (passed.kind === 'sorter' && passed.distinct)
        notes.add(`${to.node} now tells rows apart by the new port too.`);
    }
  };

  routes.forEach(follow);
  if (routes.length === 0)
    notes.add(
      `No target takes the ports of ${groupKey(from)}. Wire it to one. Through a SQL node or a mapplet, link the port by hand.`,
    );
  return { ports: [...reached], targets: [...targets], notes: [...notes], filled };
}
