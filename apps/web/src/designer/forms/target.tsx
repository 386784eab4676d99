import { Group, Select } from '@mantine/core';
import { finalFlag, type TargetNode, WRITE_FLAGS } from '@rowloom/mapping';
import { ROW_FLAGS, type RowFlag } from '@rowloom/values';
import type { ReactNode } from 'react';
import { Fold, Section } from '../../fields/section.tsx';
import { useIsFile } from '../../files/use-is-file.ts';
import { useEditor } from '../editor.ts';
import { Columns } from '../inspector/columns.tsx';
import { ConnectionField, TableField } from '../inspector/table-fields.tsx';
import { FileNameFields, FileTargetFields } from './file-target/index.tsx';
import { HistoryFields } from './history.tsx';
import { LoadOrderField } from './load-order.tsx';
import { Option } from './option.tsx';
import { Scripts } from './scripts.tsx';
import { UpdateOverride } from './update-override.tsx';

export const TREATMENTS = [
  { value: 'dataDriven', label: 'Data driven: as they are flagged' },
  { value: 'insert', label: 'Insert' },
  { value: 'update', label: 'Update' },
  { value: 'delete', label: 'Delete' },
] as const;

function TableOptions({ node }: { node: TargetNode }): ReactNode {
  const editor = useEditor();
  return (
    <Section title="Options">
      <Select
        label="Treat rows as"
        data={TREATMENTS}
        value={node.treatRowsAs ?? 'dataDriven'}
        onChange={(chosen) =>
          editor.set(node, { treatRowsAs: WRITE_FLAGS.find((flag) => flag === chosen) })
        }
      />
      <Option
        node={node}
        setting="truncate"
        label="Truncate"
        description="Empties the table first, in the same transaction."
      />
      <Option
        node={node}
        setting="updateElseInsert"
        label="Update else insert"
        description="Updates the row with the key, or inserts one."
      />
      <Option
        node={node}
        setting="createTable"
        label="Create the table"
        description="With the columns below, if it does not exist."
      />
      <Option
        node={node}
        setting="allowMassDelete"
        label="Allow mass deletes"
        description="Lets a run delete most rows, or empty it for an empty source."
      />
    </Section>
  );
}

function FlagChanges({ node }: { node: TargetNode }): ReactNode {
  const editor = useEditor();
  const set = (flag: RowFlag, to: RowFlag): void => {
    const changes = WRITE_FLAGS.map((one) => [
      one,
      one === flag ? to : finalFlag(node, one),
    ]).filter(([one, other]) => one !== other);
    editor.set(node, { reflag: changes.length > 0 ? Object.fromEntries(changes) : undefined });
  };
  return (
    <Fold title="Change flags" isSet={node.reflag !== undefined}>
      <Group gap="xs" grow>
        {WRITE_FLAGS.map((flag) => (
          <Select
            key={flag}
            label={`For ${flag}`}
            data={ROW_FLAGS}
            value={finalFlag(node, flag)}
            onChange={(to) => to && set(flag, to)}
          />
        ))}
      </Group>
    </Fold>
  );
}

export function TargetForm({ node }: { node: TargetNode }): ReactNode {
  const isFile = useIsFile(node);
  return (
    <>
      <Section title="Writes">
        <ConnectionField node={node} />
        <TableField node={node} />
        {isFile && <FileNameFields node={node} />}
        <LoadOrderField node={node} />
      </Section>
      {isFile ? <FileTargetFields node={node} /> : <TableOptions node={node} />}
      {(!isFile || node.history) && <HistoryFields node={node} />}
      <FlagChanges node={node} />
      {!isFile && <UpdateOverride node={node} />}
      {(!isFile || node.preSql || node.postSql) && <Scripts node={node} />}
      <Columns node={node} />
      {!isFile && (
        <span className="hint">
          Updates and deletes find their rows by the key. Only linked columns are written.
        </span>
      )}
    </>
  );
}
