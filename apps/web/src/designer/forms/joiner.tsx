import { Button, Radio } from '@mantine/core';
import {
  feedersOf,
  groupKey,
  JOIN_SIDES,
  JOIN_TYPES,
  type JoinerNode,
  type JoinSide,
  swapSides,
} from '@rowloom/mapping';
import { IconArrowsUpDown } from '@tabler/icons-react';
import { Fragment, type ReactNode } from 'react';
import { AddButton } from '../../fields/buttons.tsx';
import { Section } from '../../fields/section.tsx';
import { OnlyFor } from '../../team/rights.tsx';
import { useAnalysed, useEditor } from '../editor.ts';
import { Feeders } from '../inspector/group-list.tsx';
import { ItemRows, type SetItem } from '../inspector/item-rows.tsx';
import { PortSelect } from '../inspector/port-select.tsx';
import { Option } from './option.tsx';

type Condition = JoinerNode['conditions'][number];

function Sides({ node }: { node: JoinerNode }): ReactNode {
  const editor = useEditor();
  const swap = (
    <OnlyFor least="designer">
      <Button
        variant="subtle"
        size="compact-xs"
        leftSection={<IconArrowsUpDown size={13} />}
        title="The same rows come out, in the order of the new detail."
        onClick={() => editor.editNode(node, (draft, mapping) => swapSides(mapping, draft))}
      >
        Swap master and detail
      </Button>
    </OnlyFor>
  );
  return (
    <Section title="Sides" actions={swap}>
      <div className="join-sides">
        {JOIN_SIDES.map((group) => (
          <Fragment key={group}>
            <b>{group}</b>
            <Feeders to={{ node: node.name, group }} />
          </Fragment>
        ))}
      </div>
      <span className="hint">
        Rows come out in the detail's order. Make the smaller side the master.
      </span>
    </Section>
  );
}

function JoinType({ node }: { node: JoinerNode }): ReactNode {
  const editor = useEditor();
  const { analysis } = useAnalysed();
  const sideName = (group: JoinSide): string => {
    const [feeder] = feedersOf(analysis, groupKey({ node: node.name, group }));
    return feeder ? `${groupKey(feeder)} (${group})` : `the ${group}`;
  };
  const meanings: Record<JoinerNode['join'], string> = {
    normal: 'Normal: keeps only rows that have a partner',
    masterOuter: `Master outer: keeps every row of ${sideName('detail')}`,
    detailOuter: `Detail outer: keeps every row of ${sideName('master')}`,
    fullOuter: 'Full outer: keeps every row of both sides',
  };
  return (
    <Section title="Join type">
      {JOIN_TYPES.map((join) => (
        <Radio
          key={join}
          name="join"
          size="xs"
          label={meanings[join]}
          styles={{ label: { overflowWrap: 'anywhere' } }}
          checked={node.join === join}
          onChange={() => editor.set(node, { join })}
        />
      ))}
      {node.join !== 'normal' && (
        <span className="hint">
          A row without a partner has NULLs or defaults for the other side.
        </span>
      )}
    </Section>
  );
}

export function JoinerForm({ node }: { node: JoinerNode }): ReactNode {
  const editor = useEditor();
  const add = (): void =>
    editor.editNode(node, ({ conditions }) => conditions.push({ master: '', detail: '' }));
  const row = (condition: Condition, set: SetItem<Condition>, which: string): ReactNode => {
    const portOf = (side: JoinSide, label: string): ReactNode => (
      <PortSelect
        label={`${label} port of ${which}`}
        placeholder={side}
        ports={node[side]}
        value={condition[side]}
        onChange={(port) => set({ [side]: port })}
      />
    );
    return (
      <>
        {portOf('master', 'Master')}={portOf('detail', 'Detail')}
      </>
    );
  };
  return (
    <>
      <Sides node={node} />
      <JoinType node={node} />
      <Section title="Conditions" actions={<AddButton label="Add condition" onClick={add} />}>
        <ItemRows
          noun="condition"
          columns="1fr auto 1fr"
          items={node.conditions}
          render={row}
          onChange={(conditions) => editor.set(node, { conditions })}
        />
        <span className="hint">Master on the left. NULL matches nothing.</span>
        <Option
          node={node}
          setting="ignoreCase"
          label="Ignore case"
          description="'Smith' pairs up with 'SMITH'."
        />
      </Section>
    </>
  );
}
