import { type ConnectionKind, type TableAddress, tableLabel, traitsOf } from '@rowloom/mapping';
import { useQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import { trpc } from '../api.ts';
import { useConnectionKind } from '../shell/overview.ts';

export interface ListedTable {
  readonly address: TableAddress;
  readonly label: string;
  readonly isView: boolean;
}

export function useTables(connection: string): {
  tables: readonly ListedTable[];
  error: unknown;
  isLoading: boolean;
} {
  const options = { enabled: useConnectionKind(connection) !== undefined, staleTime: 30_000 };
  const { data, error, isLoading } = useQuery(
    trpc.catalogue.tables.queryOptions({ connection }, options),
  );
  const tables = useMemo(
    () =>
      (data ?? []).map(({ schema, name, kind }) => {
        const address = { connection, schema, table: name };
        return { address, label: tableLabel(address), isView: kind === 'view' };
      }),
    [data, connection],
  );
  return { tables, error, isLoading };
}

/** A typed name, as one of the connection's tables or as a new one. */
export function addressOfTyped(
  connection: string,
  text: string,
  tables: readonly ListedTable[],
  kind: ConnectionKind | undefined,
): TableAddress {
  const known =
    tables.find(({ label }) => label === text) ??
    tables.find(({ address }) => address.table === text);
  const [, schema, table] = /^([^.]+)\.(.+)$/.exec(text) ?? [];
  const isQualified = table !== undefined && traitsOf(kind)?.hasSchemas;
  return (
    known?.address ??
    (isQualified ? { connection, schema, table } : { connection, schema: undefined, table: text })
  );
}
