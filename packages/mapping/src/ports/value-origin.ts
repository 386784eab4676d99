import { isCall, type Typed, typedParts } from '@rowloom/expression';
import type { Analysis } from '../analysis/resolved.ts';
import { valueSourcesIn } from '../lineage/flows.ts';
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
  const sourcesOf = valueSourcesIn(analysis);
  return (input) => {
    const origin = { isRead: false, isOfRun: false };
    for (const { node: name, port, side, isStart } of sourcesOf(input)) {
      const resolved = analysis.nodes.get(name);
      if (!resolved || side !== 'out') continue;
      const { node, expressions } = resolved;
      const typed = expressions.get(outputField(port)) ?? expressions.get(variableField(port));
      if (node.kind === 'sequence' || (typed && [...typedParts(typed)].some(isOfRun)))
        origin.isOfRun = true;
      else if (isStart && READERS.includes(node.kind)) origin.isRead = true;
    }
    return origin;
  };
}
