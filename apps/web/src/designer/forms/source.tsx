import type { SourceNode } from '@rowloom/mapping';
import type { ReactNode } from 'react';
import { useIsFile } from '../../files/use-is-file.ts';
import { Columns } from '../inspector/columns.tsx';
import { FilterField, ReadFields } from '../inspector/read-fields.tsx';
import { JoinedTables } from './joins.tsx';
import { LoadFields } from './load.tsx';
import { Option } from './option.tsx';
import { Scripts } from './scripts.tsx';

export function SourceForm({ node }: { node: SourceNode }): ReactNode {
  const isFile = useIsFile(node);
  return (
    <>
      <ReadFields node={node} />
      {((node.sql === undefined && !isFile) || node.joins) && <JoinedTables node={node} />}
      <LoadFields node={node} />
      <FilterField node={node} />
      {(!isFile || node.preSql || node.postSql) && <Scripts node={node} />}
      <Columns node={node} />
      {node.sql !== undefined && (
        <Option
          node={node}
          setting="byPosition"
          label="Bind by position"
          description="The query's columns go to the ports in their order."
        />
      )}
      <Option
        node={node}
        setting="uniqueKey"
        label="The key must be unique"
        description="Two rows with the same key fail the run."
      />
      <Option
        node={node}
        setting="strict"
        label="Every row must be readable"
        description="A value that is not of its type fails the run, whatever the error limit."
      />
      <Option
        node={node}
        setting="auxiliary"
        label="Auxiliary"
        description="Its rows do not count as read, as for a scan of keys."
      />
    </>
  );
}
