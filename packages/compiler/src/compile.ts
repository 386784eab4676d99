import { type Analysis, groupKey, isUnconnected, liveNodes, missesKey } from '@rowloom/mapping';
import { buildChangeSets } from './change-set/build.ts';
import { cutMeasures } from './cuts.ts';
import type { Flow } from './flow.ts';
import { gatherInput } from './gather-input.ts';
import { NodeContext } from './node-context.ts';
import { compilerOf } from './nodes/index.ts';
import { planSequences } from './nodes/sequence.ts';
import { placeMaterialisations } from './optimise/materialise.ts';
import { fetchedOnly, prune } from './optimise/prune.ts';
import { lineageOf, rootsOf } from './optimise/roots.ts';
import type { Plan, Tap } from './plan.ts';
import type { Constants } from './reading/pushdown.ts';
import { type Catalogue, StageDraft } from './stage-draft.ts';
import { tapOf } from './tap.ts';
import { variableMeasures } from './variables/setters.ts';

export type { Catalogue };

export interface CompileOptions {
  /** The nodes to compile. With each must come all that feed it. */
  readonly nodes: ReadonlySet<string>;
  /** Output groups and targets whose rows are to be shown, as `node` or `node.group`. */
  readonly taps?: ReadonlySet<string>;
  readonly countsMisses?: boolean;
  readonly constants?: Constants;
  /** Leaves bad rows out of the change sets, so that the others can be written. */
  readonly skipsBadRows?: boolean;
}

export function compile(analysis: Analysis, catalogue: Catalogue, options: CompileOptions): Plan {
  const draft = new StageDraft(analysis, catalogue, liveNodes(analysis), options.constants);
  const tapped = options.taps ?? new Set();
  const flows = new Map<string, Flow>();
  const taps: Tap[] = [];
  for (const [name, resolved] of analysis.nodes) {
    // An unconnected lookup is compiled where it is called.
    if (!options.nodes.has(name) || isUnconnected(resolved.node)) continue;
    draft.graph.node = name;
    const context = new NodeContext(draft, resolved, tapped);
    const inputs = resolved.inputs.map((group) => gatherInput(group, context, flows));
    context.flag = inputs[0]?.flag;
    const outputs = compilerOf(resolved.node).compile(resolved.node, context, inputs);
    for (const [index, flow] of outputs.entries()) {
      if (!flow) continue;
      const key = groupKey({ node: name, group: resolved.outputs[index]?.name ?? '' });
      const rows = flow.stream.relation();
      flows.set(key, flow);
      if (options.countsMisses && flow.isMiss) {
        const misses = { key: missesKey(name), rows: draft.graph.filter(rows, flow.isMiss) };
        draft.counts.set(misses.key, misses);
      }
      draft.counts.set(key, { key, rows: flow.stream.base });
      if (tapped.has(key)) taps.push(tapOf(key, flow, context));
    }
  }

  const { changeSets, refused, clockPrecision } = buildChangeSets(draft, options.skipsBadRows);
  const sequences = planSequences(draft);
  const measures = [...draft.measures, ...variableMeasures(draft), ...cutMeasures(draft)];
  const { reads, origins, badRows, graph, errorSites } = draft;
  const operators = [...graph.operators.values()];
  const whole = {
    operators,
    reads,
    origins,
    changeSets,
    badRows,
    refused,
    counts: draft.finalCounts(),
    taps,
    measures,
  };
  const roots = rootsOf(
    whole,
    sequences.flatMap((sequence) => sequence.draws),
  );
  const rare = lineageOf(origins);
  const kept = placeMaterialisations(prune(operators, [...roots, ...rare]), roots, rare);
  return {
    stage: { ...whole, operators: kept, reads: fetchedOnly(reads, kept) },
    sequences,
    clockPrecision,
    errorSites,
    calls: draft.calls,
  };
}
