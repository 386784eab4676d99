import {
  describeDiagnostic,
  formatType,
  groupBy,
  isError,
  RowloomError,
  STRING,
} from '@rowloom/values';
import { analyse } from '../analysis/analyse.ts';
import { downstreamOf, upstreamOf } from '../analysis/lineage.ts';
import type { ProjectScope } from '../analysis/project-scope.ts';
import { type Analysis, findPort } from '../analysis/resolved.ts';
import { addNode, removeNodes } from '../editing/edit-nodes.ts';
import { emptyMapping, type Link, type Mapping, type Position } from '../files/mapping.ts';
import { freeName } from '../files/names.ts';
import { formatEnd, MAIN_GROUP, type PortRef, parseEnd } from '../links.ts';
import { kindOf, type MappingNode } from '../nodes/index.ts';
import { textsOf } from '../parameters/bind.ts';
import { parametersIn } from '../parameters/resolve.ts';

const STEP = { x: 210, y: 110 };

export interface Extraction {
  readonly mapplet: Mapping;
  /** The mapping, with one node in place of those that went into the mapplet. */
  readonly mapping: Mapping;
  readonly node: string;
}

function refuse(message: string): never {
  throw new RowloomError('cannot-extract', message);
}

function originOf({ nodes }: Analysis, { node, group }: PortRef): string | undefined {
  return nodes.get(node)?.outputs.find(({ name }) => name === group)?.origin;
}

/** The links that cross the border of a selection. */
interface Border {
  readonly arriving: readonly Link[];
  readonly leaving: readonly Link[];
}

function checkNodes(analysis: Analysis, chosen: ReadonlySet<string>): void {
  const after = new Set([...chosen].flatMap((node) => [...downstreamOf(analysis, { node })]));
  const between = [...upstreamOf(analysis.nodes, [...chosen])].find(
    (name) => after.has(name) && !chosen.has(name),
  );
  if (between) refuse(`${between} lies between the selected nodes. Select it too.`);
  for (const [name, { node, calls, searches }] of analysis.nodes) {
    if (chosen.has(name) && (kindOf(node).onlyIn === 'mapping' || node.kind === 'mappletInput'))
      refuse(`${name} cannot be part of a mapplet. Leave it out of the selection.`);
    const apart = [...calls, ...searches].find((called) => chosen.has(called) !== chosen.has(name));
    if (apart) refuse(`${name} calls ${apart}. Select both or neither.`);
  }
}

function checkBorder(analysis: Analysis, { arriving, leaving }: Border): void {
  const isSequence = ({ node }: PortRef): boolean =>
    analysis.nodes.get(node)?.node.kind === 'sequence';
  const [fed, feeding] = [arriving, leaving].map((links) =>
    links.map(({ from }) => parseEnd(from)).find(isSequence),
  );
  // At the mapplet's input it would also number the rows that are dropped or go another way.
  if (fed) refuse(`${fed.node} numbers the rows of a selected node. Select it too.`);
  if (feeding)
    refuse(
      'A Sequence Generator cannot be an output by itself. Select the nodes that it feeds, or leave it out.',
    );
  if (new Set(arriving.map(({ from }) => originOf(analysis, parseEnd(from)))).size > 1)
    refuse(
      'Rows reach these nodes from several places. Select more of them, or make the mapplet by hand.',
    );
  if (leaving.length === 0)
    refuse('No link leaves these nodes, so a mapplet of them would give nothing.');
}

/** Those of the mapping's own parameters that some nodes mention. */
function parametersFor(
  nodes: readonly MappingNode[],
  { parameters = [] }: Mapping,
  analysis: Analysis,
): Mapping['parameters'] {
  const texts = nodes.flatMap((node) =>
    node.kind === 'mapplet'
      ? Object.values(node.parameters ?? {}).flatMap((value) => value ?? [])
      : textsOf(node).map(({ text }) => text),
  );
  const used = new Set(parametersIn(texts, analysis.parameters).map(({ name }) => name));
  const taken = parameters.filter(({ name }) => used.has(`$$${name}`));
  if (taken.some(({ aggregation }) => aggregation))
    refuse('These nodes use a saved variable of the mapping, which a mapplet would not share.');
  return taken.length > 0 ? structuredClone(taken) : undefined;
}

/** A port for each end, with the names of the ends as far as they differ. */
function portsFor(links: readonly Link[]): Map<string, string> {
  const ports = new Map<string, string>();
  for (const { from } of links)
    if (!ports.has(from)) ports.set(from, freeName(parseEnd(from).port, ports.values()));
  return ports;
}

function addInput(
  { mapplet, mapping, node }: Extraction,
  arriving: readonly Link[],
  analysis: Analysis,
  place: Position,
): void {
  const input = addNode(mapplet, 'mappletInput', place);
  const ports = portsFor(arriving);
  for (const [from, port] of ports) {
    const end = parseEnd(from);
    const type = findPort(analysis.nodes.get(end.node)?.outputs, end)?.type ?? STRING;
    input.ports.push({ name: port, type: formatType(type) });
    mapping.links.push({ from, to: `${node}.${port}` });
  }
  for (const { from, to } of arriving)
    mapplet.links.push({ from: `${input.name}.${ports.get(from)}`, to });
}

/** One for each stream of rows that leaves. */
function addOutputs(
  { mapplet, mapping, node }: Extraction,
  leaving: readonly Link[],
  analysis: Analysis,
  { x, y }: Position,
): void {
  const streams = [...groupBy(leaving, ({ from }) => originOf(analysis, parseEnd(from))).values()];
  for (const [index, links] of streams.entries()) {
    const subject = parseEnd(links[0].from).group || undefined;
    const output = addNode(mapplet, 'mappletOutput', { x, y: y + index * STEP.y }, subject);
    const group = streams.length > 1 ? output.name : MAIN_GROUP;
    const ports = portsFor(links);
    for (const [from, port] of ports) {
      output.inputs.push({ name: port });
      mapplet.links.push({ from, to: `${output.name}.${port}` });
    }
    for (const { from, to } of links)
      mapping.links.push({ from: formatEnd({ node, group, port: ports.get(from) ?? '' }), to });
  }
}

/** Nodes may also depend on each other in ways that no link shows. */
function checkResult({ mapplet, mapping }: Extraction, name: string, project: ProjectScope): void {
  const mapplets = [{ name, graph: mapplet }, ...(project.mapplets ?? [])];
  const isMapplet = mapping.nodes.some((node) => kindOf(node).onlyIn === 'mapplet');
  const problem = analyse(mapping, { ...project, mapplets, isMapplet }).diagnostics.find(isError);
  if (problem) refuse(`The mapping would no longer be valid. ${describeDiagnostic(problem)}`);
}

/** Moves some nodes of a mapping into a new mapplet, which the mapping then uses in their place. */
export function extractMapplet(
  given: Mapping,
  names: readonly string[],
  name: string,
  project: ProjectScope,
): Extraction {
  const analysis = analyse(given, project);
  const chosen = new Set(names);
  const isInside = (end: string): boolean => chosen.has(parseEnd(end).node);
  const arriving = given.links.filter(({ from, to }) => !isInside(from) && isInside(to));
  const leaving = given.links.filter(({ from, to }) => isInside(from) && !isInside(to));
  checkNodes(analysis, chosen);
  checkBorder(analysis, { arriving, leaving });

  const mapping = structuredClone(given);
  const nodes = mapping.nodes.filter((node) => chosen.has(node.name));
  const places = nodes.map((node): [string, Position] => [
    node.name,
    given.layout[node.name] ?? { x: 0, y: 0 },
  ]);
  const mapplet: Mapping = {
    ...emptyMapping(),
    parameters: parametersFor(nodes, given, analysis),
    nodes,
    links: mapping.links.filter(({ from, to }) => isInside(from) && isInside(to)),
    layout: Object.fromEntries(places),
  };
  const [xs, y] = [places.map(([, { x }]) => x), Math.min(...places.map(([, place]) => place.y))];
  removeNodes(mapping, [...names]);
  const instance = addNode(mapping, 'mapplet', { x: Math.min(...xs), y }, name);
  instance.mapplet = name;
  const extraction = { mapplet, mapping, node: instance.name };
  if (arriving.length > 0)
    addInput(extraction, arriving, analysis, { x: Math.min(...xs) - STEP.x, y });
  addOutputs(extraction, leaving, analysis, { x: Math.max(...xs) + STEP.x, y });
  if (analysis.valid) checkResult(extraction, name, project);
  return extraction;
}
