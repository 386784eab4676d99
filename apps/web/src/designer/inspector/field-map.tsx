import { Button, Checkbox, Group, Select, TextInput } from '@mantine/core';
import {
  formatEnd,
  freeName,
  type GroupRef,
  groupKey,
  type InputPort,
  idlePorts,
  inputPorts,
  inputsIn,
  type MappingNode,
  outputPorts,
  removeEdge,
  setLink,
  takenPortNames,
} from '@rowloom/mapping';
import { countOf, formatType } from '@rowloom/values';
import { IconArrowRight, IconKey } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import { Section } from '../../fields/section.tsx';
import { tracePort } from '../../lineage/port-lineage.tsx';
import { OnlyFor } from '../../team/rights.tsx';
import { useAnalysed, useEditor } from '../editor.ts';
import { LinkTools } from './link-tools.tsx';
import { LongList } from './long-list.tsx';
import { useCarry } from './use-carry.tsx';

export interface WireProps {
  readonly from: GroupRef;
  readonly to: GroupRef;
  /** The node at which it ends. */
  readonly node: MappingNode;
}

/** Which output of a group feeds each port of an input group. */
export function FieldMap({ from, to, node }: WireProps): ReactNode {
  const editor = useEditor();
  const { analysis } = useAnalysed();
  const carryOn = useCarry();
  const [search, setSearch] = useState('');
  const [onlyUnlinked, setOnlyUnlinked] = useState(false);
  const outputs = outputPorts(analysis, from).map(({ name }) => name);
  const inputs = inputPorts(analysis, groupKey(to));
  const ownLink = ({ from: feeder }: InputPort): string | undefined =>
    feeder && groupKey(feeder) === groupKey(from) ? feeder.port : undefined;
  const linked = new Set(inputs.map(ownLink));
  const unused = outputs.filter((name) => !linked.has(name));

  const carry = (port: string): void =>
    editor.editNode(node, (draft, mapping) => {
      const name = freeName(port, takenPortNames(draft, to.group));
      inputsIn(draft, to.group)?.push({ name });
      setLink(mapping, { ...from, port }, { ...to, port: name });
    });
  const row = (input: InputPort): ReactNode => (
    <div key={input.name} className="link-row" style={{ marginBottom: 3 }}>
      <Select
        aria-label={`Link to ${input.name}`}
        classNames={{ input: input.from ? 'mono linked' : 'mono', option: 'mono' }}
        placeholder={input.from ? formatEnd(input.from) : 'not linked'}
        searchable
        clearable
        clearSectionMode="clear"
        clearButtonProps={{ 'aria-label': `Unlink ${input.name}`, 'aria-hidden': false }}
        limit={200}
        data={outputs}
        value={ownLink(input) ?? null}
        onChange={(port) =>
          editor.edit((mapping) =>
            setLink(mapping, port === null ? undefined : { ...from, port }, {
              ...to,
              port: input.name,
            }),
          )
        }
      />
      <IconArrowRight size={14} color={input.from ? 'var(--accent)' : 'var(--line)'} />
      <div style={{ lineHeight: 1.15 }}>
        <button
          type="button"
          className="link-name mono clipped"
          title={`Lineage of ${input.name}`}
          onClick={() => tracePort(editor, { ...to, port: input.name, side: 'in' })}
        >
          {input.name}{' '}
          {keys.has(input.name) && <IconKey size={11} color="var(--accent)" title="key" />}
        </button>
        <div className="hint clipped" style={{ fontSize: 10.5 }}>
          {input.type && formatType(input.type)}
        </div>
      </div>
    </div>
  );
  const shown = inputs.filter(
    (input) =>
      !(onlyUnlinked && input.from) &&
      `${input.name} ${ownLink(input) ?? ''}`.toLowerCase().includes(search.toLowerCase()),
  );
  const keys = new Set(
    node.kind === 'target' ? node.columns.flatMap(({ name, key }) => (key ? name : [])) : [],
  );
  const idle = idlePorts(analysis, from);
  const actions = (
    <OnlyFor least="designer">
      <Button
        variant="subtle"
        size="compact-xs"
        onClick={() => editor.edit((mapping) => removeEdge(mapping, from, to))}
      >
        Unlink all
      </Button>
    </OnlyFor>
  );
  return (
    <Section title="Field map" actions={actions}>
      <OnlyFor least="designer">
        <LinkTools from={from} to={to} />
      </OnlyFor>
      <TextInput
        type="search"
        aria-label="Search the field map"
        placeholder="Search ports"
        value={search}
        onChange={(event) => setSearch(event.target.value)}
      />
      <Group justify="space-between" gap={4}>
        <span className="hint" role="status">
          {inputs.filter((input) => input.from).length} of {inputs.length} linked
        </span>
        <Checkbox
          size="xs"
          label="Only unlinked"
          checked={onlyUnlinked}
          onChange={(event) => setOnlyUnlinked(event.target.checked)}
        />
      </Group>
      {idle.length > 0 && linked.size > Number(linked.has(undefined)) && (
        <OnlyFor least="designer">
          <Button variant="default" title={idle.join(', ')} onClick={() => carryOn(from, idle)}>
            Carry {countOf(idle.length, 'unused port')} to the target
          </Button>
        </OnlyFor>
      )}
      <LongList items={shown} render={row} />
      {shown.length === 0 && inputs.length > 0 && (
        <span className="hint">
          {search ? `No port has “${search}”.` : 'Every port is linked.'}
        </span>
      )}
      {inputsIn(node, to.group) && unused.length > 0 && (
        <OnlyFor least="designer">
          <Select
            aria-label="Carry another port"
            placeholder="Carry another port"
            searchable
            limit={200}
            data={unused}
            value={null}
            onChange={(port) => port && carry(port)}
          />
        </OnlyFor>
      )}
    </Section>
  );
}
