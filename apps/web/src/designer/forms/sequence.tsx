import { Group } from '@mantine/core';
import type { SequenceNode } from '@rowloom/mapping';
import type { ReactNode } from 'react';
import { DraftText, useDraft } from '../../fields/draft.tsx';
import { Section } from '../../fields/section.tsx';
import { useEditor } from '../editor.ts';
import { Option } from './option.tsx';
import { WholeNumber } from './whole-number.tsx';

function SharedName({ node }: { node: SequenceNode }): ReactNode {
  const editor = useEditor();
  const draft = useDraft(
    node.shared ?? '',
    () => undefined,
    (typed) => editor.set(node, { shared: typed || undefined }),
  );
  return (
    <DraftText
      draft={draft}
      label="Shared name"
      description="Sequences with the same name here draw from one counter, in any mapping."
      placeholder="Not shared"
    />
  );
}

export function SequenceForm({ node }: { node: SequenceNode }): ReactNode {
  return (
    <Section title="NEXTVAL">
      <Group grow gap="xs" align="flex-start">
        <WholeNumber node={node} setting="start" label="Start" />
        <WholeNumber node={node} setting="increment" label="Increment" />
      </Group>
      <Group grow gap="xs" align="flex-start">
        <WholeNumber node={node} setting="end" label="End" placeholder="None" />
        <WholeNumber
          node={node}
          setting="cycleTo"
          label="Then cycle to"
          placeholder="Fail the run"
        />
      </Group>
      <SharedName node={node} />
      <Option
        node={node}
        setting="reset"
        label="Start again in each run"
        description="Otherwise it goes on from where the last run ended."
      />
      <Option
        node={node}
        setting="currval"
        label="Add CURRVAL"
        description="A port with NEXTVAL plus the increment."
      />
      <span className="hint">
        Each node that it is wired to gets values of its own. Feeding a key, it starts above that
        key's greatest value, unless it cycles.
      </span>
    </Section>
  );
}
