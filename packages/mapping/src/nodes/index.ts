import { z } from 'zod';
import { MAIN_GROUP } from '../links.ts';
import { aggregator, aggregatorSchema } from './aggregator.ts';
import { expression, expressionSchema } from './expression.ts';
import { filter, filterSchema } from './filter.ts';
import { joiner, joinerSchema } from './joiner.ts';
import { lookup, lookupSchema } from './lookup.ts';
import {
  type MappletNode,
  mapplet,
  mappletInput,
  mappletInputSchema,
  mappletOutput,
  mappletOutputSchema,
  mappletSchema,
} from './mapplet.ts';
import {
  defaultField,
  type Formula,
  formulaAt,
  type InputList,
  type InputSetting,
  type NodeKind,
  type NodeRole,
} from './node-kind.ts';
import { normalizer, normalizerSchema } from './normalizer.ts';
import { procedure, procedureSchema } from './procedure.ts';
import { rank, rankSchema } from './rank.ts';
import { router, routerSchema } from './router.ts';
import { sequence, sequenceSchema } from './sequence.ts';
import { sorter, sorterSchema } from './sorter.ts';
import { source, sourceSchema } from './source.ts';
import { sql, sqlSchema } from './sql.ts';
import { target, targetSchema } from './target.ts';
import { union, unionSchema } from './union.ts';
import { unsupported, unsupportedSchema } from './unsupported.ts';
import { updateStrategy, updateStrategySchema } from './update-strategy.ts';

export const nodeSchema = z.discriminatedUnion('kind', [
  sourceSchema,
  lookupSchema,
  expressionSchema,
  filterSchema,
  routerSchema,
  joinerSchema,
  unionSchema,
  aggregatorSchema,
  sorterSchema,
  rankSchema,
  normalizerSchema,
  sqlSchema,
  sequenceSchema,
  updateStrategySchema,
  targetSchema,
  procedureSchema,
  mappletSchema,
  mappletInputSchema,
  mappletOutputSchema,
  unsupportedSchema,
]);

export type MappingNode = Exclude<z.infer<typeof nodeSchema>, { kind: 'mapplet' }> | MappletNode;
export type KindName = MappingNode['kind'];
export type NodeOf<Kind extends KindName> = Extract<MappingNode, { kind: Kind }>;
export type TableNode = Extract<MappingNode, { table: string }>;
export type ConnectedNode = Extract<MappingNode, { connection: string }>;

export const NODE_KINDS: { readonly [Kind in KindName]: NodeKind<NodeOf<Kind>> } = {
  source,
  lookup,
  expression,
  filter,
  router,
  joiner,
  union,
  aggregator,
  sorter,
  rank,
  normalizer,
  sql,
  sequence,
  updateStrategy,
  target,
  procedure,
  mapplet,
  mappletInput,
  mappletOutput,
  unsupported,
};

/** Those that a user can add. */
export const KIND_NAMES: readonly KindName[] = nodeSchema.options
  .map((one) => one.shape.kind.value)
  .filter((kind) => kind !== 'unsupported');

export function kindOf(node: MappingNode): NodeKind<MappingNode> {
  return NODE_KINDS[node.kind];
}

export function isTableNode(node: MappingNode): node is TableNode {
  return 'table' in node;
}

export function hasConnection(node: MappingNode): node is ConnectedNode {
  return 'connection' in node;
}

/** The label of a kind where there is little room. */
export function shortLabelOf(kind: KindName): string {
  const { shortLabel, label } = NODE_KINDS[kind];
  return shortLabel ?? label;
}

export function roleOf(node: MappingNode): NodeRole {
  const kind = kindOf(node);
  return kind.isActive?.(node) ? 'active' : kind.role;
}

export function inputListsOf(node: MappingNode): readonly InputList[] {
  const own = kindOf(node).inputLists?.(node);
  return own ?? ('inputs' in node ? [{ name: MAIN_GROUP, inputs: node.inputs }] : []);
}

/** The input ports that the user has added to a group. Absent if the group takes none. */
export function inputsIn(node: MappingNode, group: string): InputSetting[] | undefined {
  return inputListsOf(node).find(({ name }) => name === group)?.inputs;
}

/** Whether the names of the ports of two groups of a node must differ. */
export function shareNames(node: MappingNode, a: string, b: string): boolean {
  return a === b || !kindOf(node).groupsHaveOwnNames;
}

/** The lists in which a node's settings name the ports of a group, and all whose names must differ from those. */
export function portLists(
  node: MappingNode,
  group: string = MAIN_GROUP,
): { name: string; default?: string }[][] {
  const inputs = inputListsOf(node).filter(({ name }) => shareNames(node, name, group));
  const outputs = [
    'ports' in node ? node.ports : [],
    'columns' in node ? node.columns : [],
    'variables' in node ? (node.variables ?? []) : [],
    'outputs' in node ? node.outputs : [],
    kindOf(node).ownPorts?.(node) ?? [],
  ];
  return [
    ...new Set(inputs.map((list) => list.inputs)),
    ...(shareNames(node, MAIN_GROUP, group) ? outputs : []),
  ];
}

/** All the code in a node's settings. */
export function formulasOf(node: MappingNode): Formula[] {
  const defaults = portLists(node)
    .flat()
    .filter((port) => port.default !== undefined)
    .map((port) => formulaAt(defaultField(port.name), port, 'default'));
  return [...(kindOf(node).formulas?.(node) ?? []), ...defaults];
}
