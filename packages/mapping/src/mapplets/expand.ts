import { didYouMean, foldName, renameParameterIn, sameName } from '@rowloom/expression';
import { type Diagnostic, formatCount, RowloomError, toDiagnostic } from '@rowloom/values';
import { renameNodes } from '../editing/edit-nodes.ts';
import { renameParameter } from '../editing/edit-ports.ts';
import type { Graph, Link } from '../files/mapping.ts';
import { formatEnd, groupKey, MAIN_GROUP, parseEnd } from '../links.ts';
import { kindOf, type MappingNode } from '../nodes/index.ts';
import type { MappletNode } from '../nodes/mapplet.ts';
import type { Declaration } from '../parameters/resolve.ts';

const MOST_NODES = 5000;

export interface NamedMapplet {
  readonly name: string;
  /** Absent if its file cannot be read, which `problem` then explains. */
  readonly graph?: Graph;
  readonly problem?: string;
}

export interface Expansion extends Graph {
  readonly parameters: Declaration[];
  /** For each node that came from a mapplet, the node of the given graph that uses that. */
  readonly owners: ReadonlyMap<string, string>;
  /** For each input group of a node that uses a mapplet, by its key, the node that takes those inputs. */
  readonly entries: ReadonlyMap<string, string>;
  readonly problems: readonly Diagnostic[];
}

function refuse(code: string, message: string): never {
  throw new RowloomError(code, message);
}

function definitionOf(
  name: string,
  mapplets: readonly NamedMapplet[],
  callers: readonly string[],
): Graph {
  if (name === '') refuse('no-mapplet', 'Choose a mapplet.');
  if (callers.includes(name))
    refuse('recursion', `A mapplet cannot use itself: ${[...callers, name].join(' → ')}.`);
  const found = mapplets.find((one) => one.name === name);
  const hint = found
    ? ''
    : didYouMean(
        name,
        mapplets.map((one) => one.name),
      );
  const graph =
    found?.graph ??
    refuse('unknown-mapplet', found?.problem ?? `The project has no mapplet ${name}.${hint}`);
  const problem = shapeProblem(graph);
  return problem ? refuse('broken-mapplet', `In ${name}: ${problem}`) : graph;
}

/** Why a graph cannot be a mapplet. */
export function shapeProblem({ nodes }: Graph): string | undefined {
  const count = (kind: MappingNode['kind']): number =>
    nodes.filter((node) => node.kind === kind).length;
  if (nodes.some((node) => kindOf(node).onlyIn === 'mapping'))
    return 'A mapplet cannot have a target.';
  return count('mappletOutput') === 0 ? 'The mapplet has no Output yet.' : undefined;
}

/** What stands before the names of a mapplet's nodes and parameters, for the node that uses it. */
export function prefixOf(node: string): string {
  return `${node.replaceAll('$', '#')}#`;
}

/** The parameters of the mapplet that a node is in, by the folded names that they have there. */
type Inherited = ReadonlyMap<string, Declaration>;

/** Unless its node gives it a value, a parameter follows its namesake in the mapping or mapplet around it. */
function declarationFor(
  instance: MappletNode,
  parameter: Declaration,
  name: string,
  inherited: Inherited,
): Declaration {
  const homes = new Set([instance.name.replaceAll('#', '.'), instance.name, instance.mapplet]);
  const own = [...homes].map((home) => `${home}.${name}`);
  const given = Object.entries(instance.parameters ?? {}).find(([one]) => sameName(one, name));
  if (given)
    return { ...parameter, aliases: own, value: given[1], origin: `the node ${instance.name}` };
  const outer = inherited.get(foldName(name));
  const aliases = [...own, ...(outer?.aliases ?? [name])];
  return outer?.value === undefined
    ? { ...parameter, aliases, origin: `the mapplet ${instance.mapplet}` }
    : { ...parameter, aliases, value: outer.value, origin: outer.origin };
}

/** A copy of a mapplet whose nodes and parameters are named after the node that uses it. */
function copyFor(
  instance: MappletNode,
  definition: Graph,
  inherited: Inherited,
): Pick<Graph, 'nodes' | 'links'> & { declared: Inherited } {
  const copy = { layout: {}, ...structuredClone(definition) };
  const prefix = prefixOf(instance.name);
  const own = (definition.parameters ?? []).map(({ name }) => name);
  const stray = Object.keys(instance.parameters ?? {}).find(
    (name) => !own.some((one) => sameName(one, name)),
  );
  if (stray) {
    const message = `${instance.mapplet} has no parameter $$${stray}.${didYouMean(stray, own)}`;
    refuse('unknown-parameter', message);
  }
  renameNodes(copy, new Map(definition.nodes.map(({ name }) => [name, prefix + name])));
  for (const name of own) renameParameter(copy, name, prefix + name);
  const declared = (copy.parameters ?? []).map((parameter): [string, Declaration] => {
    const name = parameter.name.slice(prefix.length);
    return [foldName(name), declarationFor(instance, parameter, name, inherited)];
  });
  return { ...copy, declared: new Map(declared) };
}

function passingOn(node: MappingNode): MappingNode {
  if (node.kind !== 'mappletInput' && node.kind !== 'mappletOutput') return node;
  const inputs = node.kind === 'mappletInput' ? node.ports : node.inputs;
  return { kind: 'expression', name: node.name, inputs, outputs: [] };
}

/** Puts the nodes of each mapplet into a graph, once. The node that uses it stays, and hands on its outputs. */
export function expandMapplets(graph: Graph, mapplets: readonly NamedMapplet[] = []): Expansion {
  const nodes = [...graph.nodes];
  const parameters: Declaration[] = [...(graph.parameters ?? [])];
  const links: Link[] = [...graph.links];
  const [owners, entries] = [new Map<string, string>(), new Map<string, string>()];
  const homes = new Map<string, { chain: readonly string[]; inherited: Inherited }>();
  const problems: Diagnostic[] = [];

  const expand = (instance: MappletNode): MappletNode => {
    const { chain = [], inherited = new Map() } = homes.get(instance.name) ?? {};
    const definition = definitionOf(instance.mapplet, mapplets, chain);
    if (nodes.length + definition.nodes.length > MOST_NODES)
      refuse(
        'too-long',
        `With its mapplets, a mapping has at most ${formatCount(MOST_NODES)} nodes.`,
      );
    const copy = copyFor(instance, definition, inherited);
    const outputs = copy.nodes.filter((node) => node.kind === 'mappletOutput');
    const inputs = copy.nodes.filter((node) => node.kind === 'mappletInput');
    const groupOf = (node: string, among: readonly MappingNode[]): string =>
      among.length > 1 ? node.slice(instance.name.length + 1) : MAIN_GROUP;
    for (const { name } of inputs)
      entries.set(groupKey({ node: instance.name, group: groupOf(name, inputs) }), name);
    for (const [index, link] of links.entries()) {
      const end = parseEnd(link.to);
      const node = end.node === instance.name ? entries.get(groupKey(end)) : undefined;
      if (node) links[index] = { ...link, to: formatEnd({ ...end, node, group: MAIN_GROUP }) };
    }
    for (const node of copy.nodes) {
      nodes.push(passingOn(node));
      owners.set(node.name, owners.get(instance.name) ?? instance.name);
      homes.set(node.name, { chain: [...chain, instance.mapplet], inherited: copy.declared });
    }
    parameters.push(...copy.declared.values());
    const relayed = outputs.map(({ name: node, inputs: ports }) => {
      const group = groupOf(node, outputs);
      for (const { name: port } of ports)
        copy.links.push({
          from: `${node}.${port}`,
          to: formatEnd({ node: instance.name, group, port }),
        });
      return { name: group, ports: ports.map(({ name }) => ({ name })) };
    });
    for (const link of copy.links) links.push(link);
    return { ...instance, relayed };
  };

  for (const [index, node] of nodes.entries()) {
    try {
      if (node.kind === 'mapplet' && !('relayed' in node)) nodes[index] = expand(node);
    } catch (error) {
      if (!(error instanceof RowloomError)) throw error;
      problems.push({ ...toDiagnostic(error), node: node.name, field: 'mapplet' });
    }
  }
  return { conversions: graph.conversions, nodes, links, parameters, owners, entries, problems };
}

/** In the values that a node gives to its mapplet. */
export function renameParameterInValues(
  { parameters = {} }: MappletNode,
  from: string,
  to: string,
): void {
  for (const [name, value] of Object.entries(parameters))
    if (value !== null) parameters[name] = renameParameterIn(value, from, to);
}
