import { isCall, type Typed, typedParts } from '@rowloom/expression';
import { groupBy } from '@rowloom/values';
import type { Analysis } from '../analysis/resolved.ts';
import { flowsOf } from '../lineage/flows.ts';
import { type Point, pointKey } from '../lineage/node-flows.ts';
import type { PortRef } from '../links.ts';
import { outputField } from '../nodes/expression.ts';
import { variableField } from '../variables/variable.ts';

export interface Origin {
  /** It is made of something that was read. */
  readonly isRead: boolean;
  /** It may differ from run to run while the rows stay as they are. */
  readonly isOfRun: boolean;
}

const READERS = ['source', 'lookup', 'sql', 'mapplet', 'mappletInput', 'aggregator'];

function isOfRun(part: Typed): boolean {
  if (part.kind === 'fact' || part.kind === 'set') return true;
  return isCall(part, 'SYSTIMESTAMP', 'RAND', 'UUID4');
}

/** Gives a function that tells what the value of an input is made of. */
export function originsIn(analysis: Analysis): (input: PortRef) => Origin {
  const values = flowsOf(analysis).filter(({ decides }) => !decides);
  const into = groupBy(values, ({ to }) => pointKey(to));
  return (input) => {
    const start: Point = { ...input, side: 'in' };
    const found = new Map([[pointKey(start), start]]);
    const origin = { isRead: false, isOfRun: false };
    for (const [key, { node: name, port, side }] of found) {
      const feeders = into.get(key) ?? [];
      for (const { from } of feeders) found.set(pointKey(from), from);
      const resolved = analysis.nodes.get(name);
      if (!resolved || side !== 'out') continue;
      const { node, expressions } = resolved;
      const typed = expressions.get(outputField(port)) ?? expressions.get(variableField(port));
      if (node.kind === 'sequence' || (typed && [...typedParts(typed)].some(isOfRun)))
        origin.isOfRun = true;
      else if (feeders.length === 0 && READERS.includes(node.kind)) origin.isRead = true;
    }
    return origin;
  };
}
