import { type InputWrapperProps, Select } from '@mantine/core';
import {
  type ConnectedNode,
  creatorOf,
  DATABASE_KINDS,
  hasConnection,
  isTableNode,
  type TableAddress,
  type TableNode,
  tableLabel,
} from '@rowloom/mapping';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { describeError, problemOf } from '../../api.ts';
import { addressOfTyped, useTables } from '../../connections/use-tables.ts';
import { DraftAutocomplete, useDraft } from '../../fields/draft.tsx';
import { useIsFile } from '../../files/use-is-file.ts';
import { isOfMapplet } from '../../parameters/shown.tsx';
import { useConnectionKind, useConnectionNames } from '../../shell/overview.ts';
import { useAnalysed, useEditor, useProblems } from '../editor.ts';
import { useReadColumns } from './use-read-columns.ts';

function useBound(node: TableNode): TableAddress {
  const bound = useAnalysed().analysis.nodes.get(node.name)?.bound;
  return bound && isTableNode(bound) ? bound : node;
}

/** Says under a field what its parameters, or the task, make of it. */
export function meaning(
  written: string,
  bound: string,
): Pick<InputWrapperProps, 'description' | 'inputWrapperOrder'> {
  return {
    description: bound === written ? undefined : `Now ${bound}`,
    inputWrapperOrder: ['label', 'input', 'description', 'error'],
  };
}

/** The parameters that can stand for a connection or a table. */
export function useNameParameters(): string[] {
  return [...useAnalysed().analysis.parameters.values()].flatMap(({ name, use }) =>
    use === 'name' && !isOfMapplet(name) ? name : [],
  );
}

export function ConnectionField({ node }: { node: ConnectedNode }): ReactNode {
  const editor = useEditor();
  const { nodes } = useAnalysed().analysis;
  const connections = useConnectionNames(
    isTableNode(node) ? [...DATABASE_KINDS, 'file'] : DATABASE_KINDS,
  );
  const names = useNameParameters();
  const placed = nodes.get(node.name)?.bound;
  const { connection: bound } = placed && hasConnection(placed) ? placed : node;
  return (
    <Select
      label="Connection"
      {...meaning(node.connection, bound)}
      data={[...new Set([...connections, ...names, node.connection])].filter(Boolean)}
      nothingFoundMessage="Add a connection on the left first."
      value={node.connection || null}
      error={useProblems(node, 'connection')[0]?.message}
      onChange={(connection) => connection && editor.set(node, { connection })}
    />
  );
}

/** The tables that a node can name: those of its connection, and those that targets create there. */
export function useTableChoices(node: TableNode): {
  labels: string[];
  error: unknown;
  addressOf(text: string): TableAddress;
} {
  const { connection } = useBound(node);
  const kind = useConnectionKind(connection);
  const { tables, error } = useTables(connection);
  const planned = useAnalysed()
    .graph.nodes.filter((one) => one.kind === 'target')
    .filter((one) => one.createTable && one.table && one.connection === node.connection);
  return {
    labels: [...new Set([...planned.map(tableLabel), ...tables.map(({ label }) => label)])],
    error,
    addressOf: (text) => ({
      ...addressOfTyped(connection, text, tables, kind),
      connection: node.connection,
    }),
  };
}

/** A table that exists brings its columns. Any other name is kept, for a target to create. */
export function TableField({
  node,
  onFile,
}: {
  node: TableNode;
  onFile?(name: string): void;
}): ReactNode {
  const editor = useEditor();
  const { nodes } = useAnalysed().graph;
  const bound = useBound(node);
  const kind = useConnectionKind(bound.connection);
  const isFile = useIsFile(node);
  const { labels, error, addressOf } = useTableChoices(node);
  const read = useMutation({ mutationFn: useReadColumns(node) });
  const choose = (text: string): void => {
    const address = addressOf(text);
    const isKnown = labels.includes(tableLabel(address)) || creatorOf(nodes, address);
    if (kind === 'file' && onFile) onFile(text);
    else if (kind !== 'file' && isKnown) read.mutate(address);
    else editor.set(node, address);
  };
  const draft = useDraft(tableLabel(node), () => undefined, choose);
  const [problem] = useProblems(node, 'table');
  return (
    <DraftAutocomplete
      label={isFile ? 'File' : 'Table'}
      {...meaning(tableLabel(node), tableLabel(bound))}
      placeholder={
        node.kind === 'target'
          ? 'Choose one, or name a new one'
          : kind === 'file'
            ? 'Choose one, or type a pattern such as *.csv'
            : 'Choose one'
      }
      disabled={node.connection === ''}
      limit={100}
      data={labels}
      filter={draft.text === tableLabel(node) ? ({ options }) => options.slice(0, 100) : undefined}
      draft={draft}
      error={
        error && problemOf(error).code !== 'database-missing'
          ? describeError(error)
          : problem?.message
      }
    />
  );
}
