import { Button } from '@mantine/core';
import { adoptQueryColumns, type ResolvedNode, type SqlNode } from '@rowloom/mapping';
import { formatType, present } from '@rowloom/values';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { client, problemOf } from '../../api.ts';
import { Section } from '../../fields/section.tsx';
import { OnlyFor } from '../../team/rights.tsx';
import { useAnalysed, useEditor } from '../editor.ts';
import { Formula } from '../inspector/formula.tsx';

type Request = Parameters<typeof client.mappings.queryColumns.query>[0];

/** The query with the values of its parameters, over the tables that have columns by now. */
function requestOf({ bound, inputs }: ResolvedNode): Request {
  const tables = inputs.map(({ name, ports }) => ({
    name,
    columns: ports.flatMap((port) =>
      port.type ? { name: port.name, type: formatType(port.type) } : [],
    ),
  }));
  return {
    text: bound.kind === 'sql' ? bound.query : '',
    tables: tables.filter(({ columns }) => columns.length > 0),
  };
}

export function SqlQuery({ node }: { node: SqlNode }): ReactNode {
  const editor = useEditor();
  const request = requestOf(present(useAnalysed().analysis.nodes.get(node.name)));
  const read = useMutation({
    mutationFn: (asked: Request) => client.mappings.queryColumns.query(asked),
    onSuccess: (columns) =>
      editor.editNode(node, (draft, mapping) => adoptQueryColumns(mapping, draft, columns)),
    // It shows at the query, for as long as that and its tables stay the same.
    onError() {},
  });
  const hasFailed = read.isError && JSON.stringify(read.variables) === JSON.stringify(request);
  return (
    <Section title="Query">
      <Formula
        node={node}
        field="query"
        label="SQL query"
        isSql
        placeholder="SELECT …"
        value={node.query}
        failure={hasFailed ? problemOf(read.error) : undefined}
        onChange={(query) => editor.set(node, { query }, 'query')}
      />
      <OnlyFor least="designer">
        <Button
          variant="default"
          disabled={node.query.trim() === ''}
          loading={read.isPending}
          onClick={() => read.mutate(request)}
        >
          Read the query's columns
        </Button>
      </OnlyFor>
    </Section>
  );
}
