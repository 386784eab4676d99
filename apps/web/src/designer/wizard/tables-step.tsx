import type { ReactNode } from 'react';
import type { StepProps } from './answers.ts';
import { SomeColumns } from './column-fields.tsx';
import { FileQuestions } from './file-questions.tsx';
import { TableFields, type TableText } from './table-choice.tsx';

export type Tables = Readonly<Record<'source' | 'target', TableText>>;

interface TablesProps extends StepProps {
  readonly tables: Tables;
  onChange(tables: Tables): void;
}

export function TablesStep({
  kind,
  source,
  options,
  set,
  tables,
  onChange,
}: TablesProps): ReactNode {
  const { format = {} } = tables.source;
  const isOptional = kind === 'copy' || kind === 'fact';
  return (
    <>
      <TableFields
        name="Source"
        takesFolders
        value={tables.source}
        onChange={(chosen) => onChange({ ...tables, source: { ...chosen, format: undefined } })}
      />
      {source.shape?.file && (
        <FileQuestions
          file={source.shape.file}
          format={format}
          onChange={(changed) =>
            onChange({ ...tables, source: { ...tables.source, format: { ...format, ...changed } } })
          }
        />
      )}
      <TableFields
        name="Target"
        isTarget
        takesFolders={kind === 'copy'}
        value={tables.target}
        onChange={(chosen) => onChange({ ...tables, target: chosen })}
      />
      <SomeColumns
        label="Business key"
        description={isOptional ? 'With a key, a run can write only what has changed.' : undefined}
        required={!isOptional}
        columns={source.columns}
        value={options.key}
        onChange={(key) => set({ key })}
      />
    </>
  );
}
