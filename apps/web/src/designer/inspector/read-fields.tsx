import { Button, SegmentedControl } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Section } from '../../fields/section.tsx';
import { ReadFormat } from '../../files/read-format.tsx';
import { type ReadNode, useFileFormat } from '../../files/use-file-format.ts';
import { useIsFile } from '../../files/use-is-file.ts';
import { OnlyFor } from '../../team/rights.tsx';
import { useAnalysed, useEditor } from '../editor.ts';
import { Formula } from './formula.tsx';
import { ConnectionField, TableField } from './table-fields.tsx';
import { useReadColumns } from './use-read-columns.ts';

function QueryField({ node, sql }: { node: ReadNode; sql: string }): ReactNode {
  const editor = useEditor();
  const { connection, table } = node;
  const read = useMutation({ mutationFn: useReadColumns(node) });
  return (
    <>
      <Formula
        node={node}
        field="sql"
        label="SQL query"
        isSql
        placeholder="SELECT …"
        value={sql}
        onChange={(text) => editor.set(node, { sql: text }, 'sql')}
      />
      <OnlyFor least="designer">
        <Button
          variant="default"
          disabled={!connection || sql.trim() === ''}
          loading={read.isPending}
          onClick={() => read.mutate({ connection, table })}
        >
          Read the query's columns
        </Button>
      </OnlyFor>
    </>
  );
}

function startingQuery({ schema, table }: ReadNode): string {
  const names = [schema, table].flatMap((name) => (name ? `"${name.replaceAll('"', '""')}"` : []));
  return names.length > 0 ? `SELECT * FROM ${names.join('.')}` : '';
}

export function ReadFields({ node }: { node: ReadNode }): ReactNode {
  const editor = useEditor();
  const isFile = useIsFile(node) && node.sql === undefined;
  const { choose: onFile } = useFileFormat(node);
  const [setAside, setSetAside] = useState<string>();
  const choose = (chosen: string): void => {
    if (chosen === 'Table') setSetAside(node.sql);
    editor.set(node, { sql: chosen === 'SQL' ? (setAside ?? startingQuery(node)) : undefined });
  };
  const choice = (
    <SegmentedControl
      aria-label="What to read"
      data={['Table', 'SQL']}
      disabled={node.sql === undefined && 'joins' in node && Boolean(node.joins?.length)}
      value={node.sql === undefined ? 'Table' : 'SQL'}
      onChange={choose}
    />
  );
  return (
    <>
      <Section title="Reads" actions={!isFile && choice}>
        <ConnectionField node={node} />
        {node.sql === undefined ? (
          <TableField node={node} onFile={onFile} />
        ) : (
          <QueryField node={node} sql={node.sql} />
        )}
      </Section>
      {isFile && node.table !== '' && <ReadFormat node={node} />}
    </>
  );
}

export function FilterField({ node }: { node: ReadNode }): ReactNode {
  const editor = useEditor();
  const { use } = useAnalysed();
  const isFile = useIsFile(node);
  const replaced = new Map(Object.entries(use?.filters ?? {})).get(node.name);
  const choice = (
    <SegmentedControl
      aria-label="Language of the filter"
      data={['Expression', 'Native SQL']}
      value={node.nativeFilter ? 'Native SQL' : 'Expression'}
      onChange={(chosen) =>
        editor.set(node, { nativeFilter: chosen === 'Native SQL' || undefined })
      }
    />
  );
  return (
    <Section title="Filter" actions={(!isFile || node.nativeFilter) && choice}>
      <Formula
        node={node}
        field="filter"
        label="Filter"
        isSql={node.nativeFilter}
        placeholder="All rows"
        value={node.filter ?? ''}
        onChange={(text) => editor.set(node, { filter: text || undefined }, 'filter')}
      />
      {replaced !== undefined && (
        <span className="hint">
          The task {use?.task} has its own: <span className="mono">{replaced || 'none'}</span>
        </span>
      )}
    </Section>
  );
}
