import { Select } from '@mantine/core';
import {
  CALL_TIMES,
  FIRST_ORDER,
  type ProcedureNode,
  procedureLabel,
  tableLabel,
  traitsOf,
} from '@rowloom/mapping';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { describeError, trpc } from '../../api.ts';
import { DraftAutocomplete, useDraft } from '../../fields/draft.tsx';
import { Section } from '../../fields/section.tsx';
import { useConnectionKind } from '../../shell/overview.ts';
import { useAnalysed, useEditor, useProblems } from '../editor.ts';
import { Formula } from '../inspector/formula.tsx';
import { ConnectionField, meaning } from '../inspector/table-fields.tsx';
import { OrderInput } from './load-order.tsx';

const TIMES: Record<ProcedureNode['when'], string> = {
  before: 'Before the load, which sees what it did',
  after: 'After the targets are written',
};

function ProcedureField({ node }: { node: ProcedureNode }): ReactNode {
  const editor = useEditor();
  const resolved = useAnalysed().analysis.nodes.get(node.name)?.bound;
  const bound = resolved?.kind === 'procedure' ? resolved : node;
  const { connection } = bound;
  const enabled = traitsOf(useConnectionKind(connection))?.port !== undefined;
  const { data = [], error } = useQuery(
    trpc.catalogue.routines.queryOptions({ connection }, { enabled }),
  );
  const routines = data.map((one) => ({
    ...one,
    label: tableLabel({ schema: one.schema, table: one.name }),
  }));
  const choose = (text: string): void => {
    const [, schema, procedure = text] = /^([^.]+)\.(.+)$/.exec(text) ?? [];
    editor.set(node, { schema, procedure });
  };
  const draft = useDraft(procedureLabel(node), () => undefined, choose);
  const [problem] = useProblems(node, 'procedure');
  const chosen = routines.filter(
    ({ label, name, isVisible }) =>
      label === procedureLabel(bound) || (isVisible && name === procedureLabel(bound)),
  );
  return (
    <>
      <DraftAutocomplete
        label="Procedure or function"
        {...meaning(procedureLabel(node), procedureLabel(bound))}
        placeholder="Choose one"
        disabled={node.connection === ''}
        limit={100}
        data={[...new Set(routines.map(({ label }) => label))]}
        filter={
          draft.text === procedureLabel(node) ? ({ options }) => options.slice(0, 100) : undefined
        }
        draft={draft}
        error={error ? describeError(error) : problem?.message}
      />
      {chosen.map(({ label, name, parameters }) => (
        <span key={label + parameters} className="hint mono">
          {name}({parameters})
        </span>
      ))}
    </>
  );
}

export function ProcedureForm({ node }: { node: ProcedureNode }): ReactNode {
  const editor = useEditor();
  return (
    <>
      <Section title="Calls">
        <ConnectionField node={node} />
        <ProcedureField node={node} />
      </Section>
      <Section title="Arguments">
        <Formula
          node={node}
          field="arguments"
          label="Arguments"
          isSql
          placeholder="None, or such as: 30, $$Region"
          value={node.arguments ?? ''}
          onChange={(text) => editor.set(node, { arguments: text || undefined }, 'arguments')}
        />
      </Section>
      <Section title="When">
        <Select
          aria-label="When to call it"
          data={CALL_TIMES.map((value) => ({ value, label: TIMES[value] }))}
          value={node.when}
          onChange={(when) => when && editor.set(node, { when })}
        />
        <OrderInput
          label="Order"
          description="Among the procedures that are called at this time."
          value={node.order ?? FIRST_ORDER}
          onCommit={(order) => editor.set(node, { order })}
        />
        <span className="hint">
          It runs in the load's transaction, so a failure of either undoes both. A preview does not
          call it.
        </span>
      </Section>
    </>
  );
}
