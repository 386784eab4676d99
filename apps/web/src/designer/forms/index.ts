import type { KindName, MappingNode, NodeOf } from '@rowloom/mapping';
import type { ReactNode } from 'react';
import { AggregatorForm } from './aggregator.tsx';
import { ExpressionForm } from './expression.tsx';
import { FilterForm } from './filter.tsx';
import { JoinerForm } from './joiner.tsx';
import { LookupForm } from './lookup.tsx';
import { MappletForm, MappletInputForm, MappletOutputForm } from './mapplet.tsx';
import { NormalizerForm } from './normalizer.tsx';
import { ProcedureForm } from './procedure.tsx';
import { RankForm } from './rank.tsx';
import { RouterForm } from './router.tsx';
import { SequenceForm } from './sequence.tsx';
import { SorterForm } from './sorter.tsx';
import { SourceForm } from './source.tsx';
import { SqlForm } from './sql.tsx';
import { TargetForm } from './target.tsx';
import { UnionForm } from './union.tsx';
import { UnsupportedForm } from './unsupported.tsx';
import { UpdateStrategyForm } from './update-strategy.tsx';

interface Entry<Node> {
  Form(props: { node: Node }): ReactNode;
}

/** A node's own settings. Its name, description and input ports are common to all kinds. */
const FORMS: { readonly [Kind in KindName]: Entry<NodeOf<Kind>> } = {
  source: { Form: SourceForm },
  lookup: { Form: LookupForm },
  expression: { Form: ExpressionForm },
  filter: { Form: FilterForm },
  router: { Form: RouterForm },
  joiner: { Form: JoinerForm },
  union: { Form: UnionForm },
  aggregator: { Form: AggregatorForm },
  sorter: { Form: SorterForm },
  rank: { Form: RankForm },
  normalizer: { Form: NormalizerForm },
  sql: { Form: SqlForm },
  sequence: { Form: SequenceForm },
  updateStrategy: { Form: UpdateStrategyForm },
  target: { Form: TargetForm },
  procedure: { Form: ProcedureForm },
  mapplet: { Form: MappletForm },
  mappletInput: { Form: MappletInputForm },
  mappletOutput: { Form: MappletOutputForm },
  unsupported: { Form: UnsupportedForm },
};

export function formOf(node: MappingNode): Entry<MappingNode>['Form'] {
  const entry: Entry<MappingNode> = FORMS[node.kind];
  return entry.Form;
}
