import type { KindName, MappingNode, NodeOf } from '@rowloom/mapping';
import type { NodeCompiler } from '../node-context.ts';
import { aggregator } from './aggregator.ts';
import { expression } from './expression.ts';
import { filter } from './filter.ts';
import { joiner } from './joiner.ts';
import { lookup } from './lookup.ts';
import { mapplet, mappletEnd } from './mapplet.ts';
import { normalizer } from './normalizer.ts';
import { procedure } from './procedure.ts';
import { rank } from './rank.ts';
import { router } from './router.ts';
import { sequence } from './sequence.ts';
import { sorter } from './sorter.ts';
import { source } from './source.ts';
import { sqlNode } from './sql.ts';
import { target } from './target.ts';
import { union } from './union.ts';
import { updateStrategy } from './update-strategy.ts';

const COMPILERS: { readonly [Kind in KindName]: NodeCompiler<NodeOf<Kind>> } = {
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
  sql: sqlNode,
  sequence,
  updateStrategy,
  target,
  procedure,
  mapplet,
  mappletInput: mappletEnd,
  mappletOutput: mappletEnd,
  // It is never valid, and so is never compiled.
  unsupported: { compile: () => [] },
};

export function compilerOf(node: MappingNode): NodeCompiler<MappingNode> {
  return COMPILERS[node.kind];
}
