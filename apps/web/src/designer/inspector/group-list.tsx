import { Anchor } from '@mantine/core';
import {
  addInputGroup,
  feedersOf,
  type GatheringNode,
  type GroupedNode,
  type GroupRef,
  groupKey,
  nameProblem,
  nameSchema,
  removeGroup,
  renameGroup,
} from '@rowloom/mapping';
import { IconX } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { AddButton, EditButton } from '../../fields/buttons.tsx';
import { NameInput } from '../../fields/name-input.tsx';
import { Section } from '../../fields/section.tsx';
import { useAnalysed, useEditor } from '../editor.ts';

interface GroupNameProps {
  readonly node: GroupedNode;
  readonly name: string;
  /** The names that it cannot have. */
  readonly others: readonly string[];
  readonly autoFocus?: boolean;
  readonly children?: ReactNode;
}

/** The row in which an input or output group is renamed and removed. */
export function GroupName({ node, name, others, autoFocus, children }: GroupNameProps): ReactNode {
  const editor = useEditor();
  return (
    <div className="port-row" style={{ gridTemplateColumns: children ? '2fr 3fr' : '1fr' }}>
      <NameInput
        label={`Name of ${name}`}
        value={name}
        autoFocus={autoFocus}
        check={(to) => nameProblem(nameSchema, to, others)}
        onCommit={(to) =>
          editor.editNode(node, (draft, mapping) => renameGroup(mapping, draft, name, to))
        }
      />
      {children}
      <EditButton
        icon={IconX}
        label={`Remove ${name}`}
        onClick={() => editor.editNode(node, (draft, mapping) => removeGroup(mapping, draft, name))}
      />
    </div>
  );
}

/** What is wired to an input group. A click opens the wire's field map. */
export function Feeders({ to }: { to: GroupRef }): ReactNode {
  const editor = useEditor();
  const feeders = feedersOf(useAnalysed().analysis, groupKey(to));
  return (
    <span className="feeders hint">
      {feeders.length === 0 ? 'no wire yet' : 'from'}
      {feeders.map((from) => (
        <Anchor
          key={groupKey(from)}
          component="button"
          className="clipped"
          inherit
          aria-label={`Map the ports from ${groupKey(from)} to ${to.group}`}
          onClick={() => editor.select({ edge: { from, to } })}
        >
          {groupKey(from)}
        </Anchor>
      ))}
    </span>
  );
}

interface GroupListProps {
  readonly node: GatheringNode;
  readonly title: string;
  readonly addLabel: string;
  readonly hint: string;
  /** What stands under the name of a group. */
  footer?(group: GroupRef): ReactNode;
}

/** The input groups that the user adds, names and removes. */
export function GroupList({ node, title, addLabel, hint, footer }: GroupListProps): ReactNode {
  const editor = useEditor();
  const names = node.groups.map(({ name }) => name);
  const add = (): void => editor.editNode(node, (draft) => addInputGroup(draft));
  return (
    <Section title={title} actions={<AddButton label={addLabel} onClick={add} />}>
      {[...names.entries()].map(([index, name]) => (
        <div key={index} className="formula">
          <GroupName node={node} name={name} others={names.toSpliced(index, 1)}>
            <Feeders to={{ node: node.name, group: name }} />
          </GroupName>
          {footer?.({ node: node.name, group: name })}
        </div>
      ))}
      <span className="hint">{hint}</span>
    </Section>
  );
}
