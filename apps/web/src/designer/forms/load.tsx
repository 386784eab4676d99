import { Anchor, Group, NumberInput, SegmentedControl, Select } from '@mantine/core';
import {
  cursorCandidates,
  cursorOf,
  LOOK_BACK,
  type LoadSetting,
  lookBackAdvice,
  nameProblem,
  nameSchema,
  type SourceNode,
} from '@rowloom/mapping';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { DraftText, useDraft } from '../../fields/draft.tsx';
import { Section } from '../../fields/section.tsx';
import { CONDITION_OF, changedLoad, LOAD_CHOICES } from '../../incremental/load-types.ts';
import { useAnalysed, useEditor, useProblems } from '../editor.ts';
import { Formula } from '../inspector/formula.tsx';

type SetLoad = (changed: Partial<LoadSetting>, field?: string) => void;

function WatermarkFields({ node, set }: { node: SourceNode; set: SetLoad }): ReactNode {
  const kind = useAnalysed().analysis.nodes.get(node.name)?.connection?.kind;
  const cursor = cursorOf(node);
  const shared = useDraft(
    node.load?.watermark ?? '',
    (name) => (name === '' ? undefined : nameProblem(nameSchema, name, [])),
    (name) => set({ watermark: name || undefined }),
  );
  return (
    <>
      <Select
        label="Changed at"
        placeholder="The column that grows when a row is written"
        searchable
        data={cursorCandidates(node.columns)}
        value={node.load?.changedAt ?? null}
        error={useProblems(node, 'changedAt').length > 0}
        onChange={(changedAt) => changedAt && set({ changedAt })}
      />
      <Group gap="xs" grow align="flex-start">
        <NumberInput
          label={cursor?.kind === 'number' ? 'Look-back' : 'Look-back, seconds'}
          placeholder={String(LOOK_BACK[cursor?.kind ?? 'time'])}
          hideControls
          allowDecimal={false}
          allowNegative={false}
          value={node.load?.lookBack ?? ''}
          onChange={(typed) =>
            set({ lookBack: typeof typed === 'number' ? typed : undefined }, 'lookBack')
          }
        />
        <DraftText draft={shared} label="Shared watermark" placeholder="Not shared" />
      </Group>
      {cursor && (
        <span className="hint">
          {lookBackAdvice(cursor, kind)}{' '}
          <Anchor component={Link} href="/incremental" fz={12}>
            See its watermark
          </Anchor>
        </span>
      )}
    </>
  );
}

export function LoadFields({ node }: { node: SourceNode }): ReactNode {
  const editor = useEditor();
  const { type = 'full' } = node.load ?? {};
  const field = CONDITION_OF[type];
  const set: SetLoad = (changed, typedInto) =>
    editor.set(node, { load: changedLoad(node.load, changed) }, typedInto);
  return (
    <Section title="Load">
      <SegmentedControl
        aria-label="Type of load"
        data={LOAD_CHOICES}
        value={type}
        onChange={(chosen) => set({ type: chosen })}
      />
      {type === 'incremental' && <WatermarkFields node={node} set={set} />}
      {field && (
        <Formula
          key={field}
          node={node}
          field={field}
          label="Condition of the load"
          isSql={node.nativeFilter}
          placeholder={type === 'incremental' ? 'A further condition, if any' : 'The rows to read'}
          value={node.load?.[field] ?? ''}
          onChange={(text) => set({ [field]: text || undefined }, field)}
        />
      )}
    </Section>
  );
}
