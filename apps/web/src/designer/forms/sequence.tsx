import { Group, NumberInput } from '@mantine/core';
import { type SequenceNode, sequenceSchema } from '@rowloom/mapping';
import type { ReactNode } from 'react';
import { useEditor } from '../editor.ts';
import { Section, useDraft } from '../inspector/inputs.tsx';
import { Option } from './option.tsx';

function WholeNumber({
  node,
  setting,
  label,
  placeholder,
}: {
  node: SequenceNode;
  setting: 'start' | 'increment' | 'end' | 'cycleTo';
  label: string;
  placeholder?: string;
}): ReactNode {
  const editor = useEditor();
  const numberIn = (typed: string): number | undefined =>
    typed === '' ? undefined : Number(typed);
  const check = (typed: string): string | undefined =>
    sequenceSchema.shape[setting].safeParse(numberIn(typed)).error?.issues[0]?.message;
  const { text, problem, setText, finish, onKeyDown } = useDraft(
    String(node[setting] ?? ''),
    check,
    (typed) => editor.set(node, { [setting]: numberIn(typed) }),
  );
  return (
    <NumberInput
      label={label}
      placeholder={placeholder}
      hideControls
      allowDecimal={false}
      value={text}
      error={problem}
      onChange={(typed) => setText(String(typed))}
      onBlur={() => finish()}
      onKeyDown={onKeyDown}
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
