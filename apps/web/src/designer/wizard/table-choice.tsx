import { Autocomplete, Group, Select } from '@mantine/core';
import {
  DATABASE_KINDS,
  type FileFormat,
  type TableAddress,
  type TableShape,
} from '@rowloom/mapping';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { describeError, problemOf, trpc } from '../../api.ts';
import { addressOfTyped, useTables } from '../../connections/use-tables.ts';
import { useConnectionKind, useConnectionNames } from '../../shell/overview.ts';

/** A table as it is being typed. */
export interface TableText {
  readonly connection: string;
  readonly text: string;
  /** The user has typed it, so no name is proposed. */
  readonly isChosen?: boolean;
  /** What the user has said about a file that is read. */
  readonly format?: Partial<FileFormat>;
}

export const NO_TABLE: TableText = { connection: '', text: '' };

export interface ChosenTable {
  readonly address: TableAddress;
  readonly exists: boolean;
  readonly shape?: TableShape;
  readonly columns: readonly string[];
}

export function useChosenTable(
  { connection, text, format }: TableText,
  isSource = false,
): ChosenTable {
  const kind = useConnectionKind(connection);
  const { tables } = useTables(connection);
  const address = addressOfTyped(connection, text, tables, kind);
  const exists = tables.some((table) => table.address === address);
  const enabled = kind === 'file' ? isSource && (exists || /[*?]/.test(text)) : exists;
  const { data: shape } = useQuery(
    trpc.catalogue.describe.queryOptions({ ...address, format }, { enabled }),
  );
  return { address, exists, shape, columns: shape?.columns.map(({ name }) => name) ?? [] };
}

interface TableFieldsProps {
  readonly name: string;
  readonly takesFolders?: boolean;
  readonly isTarget?: boolean;
  readonly value: TableText;
  onChange(value: TableText): void;
}

export function TableFields({
  name,
  takesFolders,
  isTarget,
  value,
  onChange,
}: TableFieldsProps): ReactNode {
  const connections = useConnectionNames(
    takesFolders ? [...DATABASE_KINDS, 'file'] : DATABASE_KINDS,
  );
  const { tables, error } = useTables(value.connection);
  const { exists } = useChosenTable(value);
  const isFile = useConnectionKind(value.connection) === 'file';
  const isToBeMade = isTarget && error && problemOf(error).code === 'database-missing';
  return (
    <Group gap="xs" grow align="flex-start">
      <Select
        label={`${name} connection`}
        required
        data={connections}
        value={value.connection || null}
        error={error && !isToBeMade ? describeError(error) : undefined}
        onChange={(connection) => onChange({ ...value, connection: connection ?? '' })}
      />
      <Autocomplete
        label={`${name} ${isFile ? 'file' : 'table'}`}
        required
        limit={100}
        description={isTarget && value.text !== '' && !exists && 'The first run will create it.'}
        inputWrapperOrder={['label', 'input', 'description']}
        data={tables.map(({ label }) => label)}
        value={value.text}
        onChange={(text) => onChange({ ...value, text })}
      />
    </Group>
  );
}
