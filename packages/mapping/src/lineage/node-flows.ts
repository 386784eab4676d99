import { operandsOf, type Typed } from '@rowloom/expression';
import { groupBy } from '@rowloom/values';
import type { ResolvedNode } from '../analysis/resolved.ts';
import { formatEnd, MAIN_GROUP, type PortRef } from '../links.ts';

/** A port, or the rows of a group. Variables and a lookup's columns are on the side `out`. */
export interface Point extends PortRef {
  readonly side: 'in' | 'out' | 'rows';
}

export interface Flow {
  readonly from: Point;
  readonly to: Point;
  /** It only decides which rows pass or match. */
  readonly decides: boolean;
}

export function pointKey(point: Point): string {
  return `${point.side} ${formatEnd(point)}`;
}

export function rowsOf(node: string, group: string = MAIN_GROUP): Point {
  return { side: 'rows', node, group, port: '' };
}

export function ownPort(node: string, port: string): Point {
  return { side: 'out', node, group: MAIN_GROUP, port };
}

/** Collects the flows into and within one node. */
export class NodeFlows {
  readonly flows: Flow[] = [];
  readonly inputs: readonly Point[];
  /** Those of each output group, or those that a target takes. */
  readonly rows: readonly Point[];
  readonly #node: string;
  readonly #inputsByName: ReadonlyMap<string, readonly Point[]>;

  constructor({ node: { name: node }, inputs, outputs }: ResolvedNode) {
    this.#node = node;
    this.inputs = inputs.flatMap(({ name: group, ports }) =>
      ports.map(({ name: port }): Point => ({ side: 'in', node, group, port })),
    );
    this.#inputsByName = groupBy(this.inputs, ({ port }) => port);
    this.rows = outputs.length > 0 ? outputs.map(({ name }) => rowsOf(node, name)) : [rowsOf(node)];
  }

  /** The inputs of these names, in any group, or else the node's own ports. */
  named(...ports: readonly string[]): Point[] {
    return ports.flatMap((port) => this.#inputsByName.get(port) ?? ownPort(this.#node, port));
  }

  feed(from: readonly Point[], to: readonly Point[], decides = false): void {
    for (const start of from)
      for (const end of to) this.flows.push({ from: start, to: end, decides });
  }

  decide(from: readonly Point[], to: readonly Point[] = this.rows): void {
    this.feed(from, to, true);
  }

  /** The arguments of a lookup only decide which row matches. */
  read(typed: Typed, to: readonly Point[], decides: boolean): void {
    const parts = new Set([typed]);
    for (const part of parts) {
      if (part.kind === 'port') this.feed(this.named(part.name), to, decides);
      if (part.kind !== 'lookup') {
        for (const operand of operandsOf(part)) parts.add(operand);
        continue;
      }
      this.feed([ownPort(part.node, part.returns)], to, decides);
      this.decide(
        (part.keys ?? []).map((key) => ownPort(part.node, key)),
        to,
      );
      for (const argument of part.args) this.read(argument, to, true);
    }
  }
}
