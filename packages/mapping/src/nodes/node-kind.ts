import type { Typed } from '@rowloom/expression';
import type { DataType, Place, RowFlag } from '@rowloom/values';
import { z } from 'zod';
import { nameSchema, portNameSchema, typeOf, typeSchema } from '../files/names.ts';
import type { PortPair, Wire } from './wire.ts';

const MAX_PORTS = 4000;

export const nodeHeader = { name: nameSchema, description: z.string().optional() };

export function portList<T extends z.ZodType>(port: T): z.ZodArray<T> {
  return z.array(port).max(MAX_PORTS, `A node has at most ${MAX_PORTS} ports of a kind`);
}

/** Input ports that the user adds. One without a type takes the type of its link. */
export const inputsSchema = portList(
  z.strictObject({ name: portNameSchema, type: typeSchema.optional() }),
);

export type InputSetting = z.infer<typeof inputsSchema>[number];

export interface Port {
  readonly name: string;
  /** Absent while it cannot be known. */
  readonly type?: DataType;
  /** Set on an output port whose value is that of an input port. */
  readonly carries?: string;
  /** Set on an output port whose value is the instant of the run. */
  readonly isClock?: boolean;
}

export interface PortGroup {
  readonly name: string;
  readonly ports: readonly Port[];
}

export interface Resolution {
  readonly outputs: readonly PortGroup[];
  /** The flags that the node may set, if it sets any. */
  readonly flags?: ReadonlySet<RowFlag>;
}

/** What a node kind may ask, and say, while a mapping is analysed. */
export interface NodeScope {
  /** The ports of the main input group, with their types. */
  readonly inputs: readonly Port[];
  /** The flags that arriving rows may have. Absent if no Update Strategy is upstream. */
  readonly flags?: ReadonlySet<RowFlag>;
  isLinked(input: string): boolean;
  error(code: string, message: string, place?: Place): void;
  warn(code: string, message: string, place?: Place): void;
  /** Checks an expression over `ports`, or over the inputs, and keeps it for the compiler. */
  expression(
    text: string,
    place: Place & { field: string },
    ports?: readonly Port[],
  ): Typed | undefined;
  /** The same, for an expression that must be a number. */
  condition(
    text: string,
    place: Place & { field: string },
    ports?: readonly Port[],
  ): Typed | undefined;
}

/**
 * - `origin` starts a stream of rows, and `target` ends one.
 * - `passive` adds ports to the rows that it is given; `active` may drop or flag them.
 * - `generator` has no rows of its own, and joins whichever stream it is linked into.
 */
export type NodeRole = 'origin' | 'passive' | 'active' | 'generator' | 'target';

export interface NodeKind<Node> {
  readonly label: string;
  readonly shortLabel?: string;
  readonly summary: string;
  /** The start of the names of new nodes. */
  readonly prefix: string;
  readonly role: NodeRole;
  create(name: string): Node;
  inputGroups(node: Node): readonly PortGroup[];
  resolve(node: Node, scope: NodeScope): Resolution;
  /** The links that a new wire most likely means. It may add ports and settings to the node. */
  accept?(node: Node, wire: Wire): PortPair[];
  /** Rewrites, in place, the settings that mention a port of the node. */
  renamePort?(node: Node, from: string, to: string): void;
}

export function mainGroup(ports: readonly Port[]): PortGroup[] {
  return [{ name: '', ports }];
}

export function declaredInputs({
  inputs,
}: {
  readonly inputs: readonly InputSetting[];
}): PortGroup[] {
  return mainGroup(
    inputs.map(({ name, type }) => ({ name, type: type === undefined ? undefined : typeOf(type) })),
  );
}

export function passedOn(inputs: readonly Port[]): Port[] {
  return inputs.map(({ name, type }) => ({ name, type, carries: name }));
}
