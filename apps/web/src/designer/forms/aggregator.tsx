import { Select } from '@mantine/core';
import {
  type AggregateName,
  FUNCTION_NAMES,
  FUNCTIONS,
  isAggregateName,
} from '@rowloom/expression';
import {
  type AggregatorNode,
  freeName,
  inputPorts,
  outputField,
  portNames,
} from '@rowloom/mapping';
import { familyOf } from '@rowloom/values';
import { type ReactNode, useState } from 'react';
import { useAnalysed, useEditor } from '../editor.ts';
import { useComputedLists } from '../inspector/computed-lists.tsx';
import { FormulaLists } from '../inspector/formula-list.tsx';
import { COMPACT, PortSelect } from '../inspector/port-select.tsx';
import { GroupBy } from './group-by.tsx';
import { Option } from './option.tsx';

const ROWS = '*';
/** Those that need nothing but a port. */
const AGGREGATES = FUNCTION_NAMES.filter(isAggregateName).filter(
  (name) => name !== 'PERCENTILE' && name !== 'ANY',
);

/** Adds an output such as SUM(SAL) as soon as its port is picked. */
function QuickAggregate({ node }: { node: AggregatorNode }): ReactNode {
  const editor = useEditor();
  const [aggregate, setAggregate] = useState<AggregateName>('SUM');
  const accepted = FUNCTIONS[aggregate].parameters[0]?.accepts;
  const fitting = inputPorts(useAnalysed().analysis, node.name).filter(
    ({ type }) => !accepted || !type || accepted.includes(familyOf(type)),
  );
  const add = (port: string): void => {
    const name = freeName(`${aggregate}_${port === ROWS ? 'ROWS' : port}`, portNames(node));
    editor.set(node, { outputs: [...node.outputs, { name, expression: `${aggregate}(${port})` }] });
    editor.show({ node: node.name, field: outputField(name) });
  };
  return (
    <div className="port-row" style={{ gridTemplateColumns: 'auto 84px auto 1fr' }}>
      <span className="hint">Add the</span>
      <Select
        {...COMPACT}
        aria-label="Aggregate to add"
        maxDropdownHeight={320}
        data={AGGREGATES}
        value={aggregate}
        onChange={(chosen) => chosen && setAggregate(chosen)}
      />
      <span className="hint">of</span>
      <PortSelect
        label="Port to aggregate"
        placeholder="port"
        ports={aggregate === 'COUNT' ? [{ name: ROWS }, ...fitting] : fitting}
        onChange={add}
      />
    </div>
  );
}

export function AggregatorForm({ node }: { node: AggregatorNode }): ReactNode {
  const { variables, outputs } = useComputedLists(node);
  const totals = {
    ...outputs,
    lead: <QuickAggregate node={node} />,
    hint: 'With a condition: SUM(SAL, SAL > 0).',
  };
  return (
    <>
      <GroupBy
        node={node}
        hint="One row comes out for each group. The other input ports have the values of its last row."
      />
      {node.groupBy.length > 0 && (
        <Option
          node={node}
          setting="keepOrder"
          label="Keep the order"
          description="Groups come as their first rows did, and not sorted."
        />
      )}
      <FormulaLists node={node} lists={[variables, totals]} />
    </>
  );
}
