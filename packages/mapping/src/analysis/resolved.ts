import type { Reach, Typed } from '@rowloom/expression';
import type { Diagnostic, RowFlag } from '@rowloom/values';
import type { Conversions } from '../files/mapping.ts';
import { type GroupRef, MAIN_GROUP, type PortRef } from '../links.ts';
import { kindOf, type MappingNode } from '../nodes/index.ts';
import type { Port, PortGroup, RowFacts } from '../nodes/node-kind.ts';
import type { ResolvedParameters } from '../parameters/resolve.ts';
import type { Variable } from '../variables/variable.ts';
import type { ConnectionFacts, LoadState } from './project-scope.ts';

export interface InputPort extends Port {
  /** The output port that is linked to it. */
  readonly from?: PortRef;
}

export interface InputGroup extends PortGroup {
  readonly ports: readonly InputPort[];
}

export interface OutputGroup extends PortGroup, RowFacts {}

export interface ResolvedNode<Node extends MappingNode = MappingNode> {
  readonly node: Node;
  /** As in its file. When a mapping is analysed to be run, `node` is `bound`, and otherwise this. */
  readonly written: Node;
  /** With the values of parameters in its names and its SQL. */
  readonly bound: Node;
  readonly connection?: ConnectionFacts;
  readonly inputs: readonly InputGroup[];
  readonly outputs: readonly OutputGroup[];
  /** The checked expressions, by field. */
  readonly expressions: ReadonlyMap<string, Typed>;
  /** What the expression of each field can name, whether or not it is valid. */
  readonly reaches: ReadonlyMap<string, Reach>;
  /** Absent unless all are valid. */
  readonly variables?: readonly Variable[];
  /** The unconnected lookups that it calls. */
  readonly calls: readonly string[];
  /** The nodes whose tables it searches with LOOKUP. */
  readonly searches: readonly string[];
  /** The flags that its rows may have. Absent if no Update Strategy has set any. */
  readonly flags?: ReadonlySet<RowFlag>;
  /** Neither it nor anything upstream has an error. */
  readonly runnable: boolean;
}

export interface Analysis {
  /** Each node comes after those that feed it. */
  readonly nodes: ReadonlyMap<string, ResolvedNode>;
  /** The input ports that each output port is linked to, by the output's `node.port`. */
  readonly linksFrom: ReadonlyMap<string, readonly PortRef[]>;
  /** What any expression in it can name, beside ports. */
  readonly reach: Reach;
  readonly parameters: ResolvedParameters;
  readonly state: LoadState;
  readonly conversions?: Conversions;
  readonly connections?: readonly ConnectionFacts[];
  readonly diagnostics: readonly Diagnostic[];
  readonly valid: boolean;
}

/** A node may have thousands of ports, and each link looks one up. */
const POSITIONS = new WeakMap<readonly Port[], ReadonlyMap<string, number>>();

export function findPort<P extends Port>(
  groups: readonly { readonly name: string; readonly ports: readonly P[] }[] | undefined,
  { group, port }: Omit<PortRef, 'node'>,
): P | undefined {
  const ports = groups?.find((one) => one.name === group)?.ports;
  if (!ports) return undefined;
  const positions = POSITIONS.get(ports) ?? new Map(ports.map(({ name }, index) => [name, index]));
  POSITIONS.set(ports, positions);
  return ports[positions.get(port) ?? -1];
}

/** The groups of a node that have rows to show. A target's are those that reach it. */
export function previewableGroups({ node, outputs }: ResolvedNode): GroupRef[] {
  const { role } = kindOf(node);
  if (role === 'target') return [{ node: node.name, group: MAIN_GROUP }];
  return role === 'generator' ? [] : outputs.map(({ name }) => ({ node: node.name, group: name }));
}
