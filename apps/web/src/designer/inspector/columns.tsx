import { Checkbox } from '@mantine/core';
import {
  creatorOf,
  freeName,
  idlePorts,
  MAIN_GROUP,
  portNames,
  type TableColumn,
  type TableNode,
} from '@rowloom/mapping';
import { countOf } from '@rowloom/values';
import { IconArrowBigRightLines, IconKey, IconPlus, IconRefresh } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { notifyError } from '../../api.ts';
import { EditButton } from '../../fields/buttons.tsx';
import { Section } from '../../fields/section.tsx';
import { TypeInput } from '../../fields/type-input.tsx';
import { useIsFile } from '../../files/use-is-file.ts';
import { assignAt, useAnalysed, useEditor } from '../editor.ts';
import { DefaultButton, PortDefault } from './port-default.tsx';
import { PortName, RemovePort } from './port-lists.tsx';
import { PortTable } from './port-table.tsx';
import { useCarry } from './use-carry.tsx';
import { useRefreshTable } from './use-read-columns.ts';

export function Columns({ node }: { node: TableNode }): ReactNode {
  const editor = useEditor();
  const refreshTable = useRefreshTable(true);
  const isFile = useIsFile(node);
  const { connection, table } = node;
  const sql = 'sql' in node ? node.sql : undefined;
  const refresh = (): Promise<void> => refreshTable(node).catch(notifyError);
  const add = (): void =>
    editor.editNode(node, ({ columns }) =>
      columns.push({ name: freeName('column', portNames(node)), type: 'string' }),
    );
  const carry = useCarry();
  const from = { node: node.name, group: MAIN_GROUP };
  const { analysis } = useAnalysed();
  const idle = node.kind === 'source' ? idlePorts(analysis, from) : [];
  const actions = (
    <>
      {idle.length > 0 && idle.length < node.columns.length && (
        <EditButton
          icon={IconArrowBigRightLines}
          label={`Carry ${countOf(idle.length, 'unused column')} to the target`}
          onClick={() => carry(from, idle)}
        />
      )}
      {node.kind === 'target' && <EditButton icon={IconPlus} label="Add a column" onClick={add} />}
      <EditButton
        icon={IconRefresh}
        label={`Refresh the columns from the ${isFile ? 'file' : 'database'}`}
        disabled={(isFile && node.kind === 'target') || !connection || !(sql ?? table)}
        onClick={refresh}
      />
    </>
  );
  const hasDefaults = node.kind === 'lookup' && node.returns === undefined;
  const row = (port: TableColumn, index: number): ReactNode => {
    const { name, type, key } = port;
    const fallback = { node, port, occasion: 'With no match' };
    const set = (settings: Partial<TableColumn>): void =>
      editor.editNode(node, ({ columns }) => assignAt(columns, index, settings));
    const retype = (typed: string): void => {
      const stored = port.stored ?? type;
      // A table that is yet to be made takes the types of its ports.
      const isOwn = isFile || creatorOf(editor.document.content.nodes, node) !== undefined;
      set({ type: typed, stored: isOwn || stored === typed ? undefined : stored });
    };
    const previous: TableColumn | undefined = node.columns[index - 1];
    return (
      <div key={index}>
        {port.of !== previous?.of && <span className="hint">Of {port.of ?? table}</span>}
        <div className="port-row">
          <PortName node={node} name={name} />
          <TypeInput port={name} value={type} onCommit={(typed) => typed && retype(typed)} />
          {node.kind !== 'lookup' && (
            <Checkbox
              aria-label={`${name} is a key`}
              title="Key"
              mx="auto"
              icon={({ className }) => (
                <IconKey className={className} style={{ width: '75%' }} stroke={2.6} />
              )}
              checked={key ?? false}
              onChange={(event) => set({ key: event.target.checked || undefined })}
            />
          )}
          {hasDefaults && <DefaultButton {...fallback} />}
          <RemovePort node={node} name={name} />
        </div>
        {hasDefaults && <PortDefault {...fallback} />}
      </div>
    );
  };
  return (
    <Section title="Columns" actions={actions}>
      <PortTable
        node={node}
        table={{ list: 'columns' }}
        heading={
          node.kind !== 'lookup' &&
          node.columns.length > 0 && (
            <div className="port-row hint" style={{ fontSize: 11, marginLeft: 26 }} aria-hidden>
              <span style={{ paddingLeft: 7 }}>Port</span>
              <span style={{ paddingLeft: 7 }}>Type</span>
              <span>Key</span>
              <span />
            </div>
          )
        }
        items={node.columns}
        render={row}
      />
    </Section>
  );
}
