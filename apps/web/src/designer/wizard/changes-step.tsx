import { cursorCandidates } from '@rowloom/mapping';
import { formatType } from '@rowloom/values';
import type { ReactNode } from 'react';
import { Flag } from '../../fields/optional.tsx';
import type { StepProps } from './answers.ts';
import { OneColumn, SomeColumns } from './column-fields.tsx';

/** Which rows are read, and what counts as a change. */
export function ChangesStep({ kind, source, options, set }: StepProps): ReactNode {
  const { key = [], changedAt } = options;
  const others = source.columns.filter((name) => !key.includes(name));
  const typed = source.shape?.columns.map(({ name, type }) => ({ name, type: formatType(type) }));
  const replaces = kind === 'copy' && changedAt === undefined;
  // A stamp moves with every write, which would then make a version.
  const loadBy = (column: string | undefined): void => {
    const ignore = options.ignore?.filter((name) => name !== changedAt && name !== column) ?? [];
    const isStamp = kind === 'scd2' && column !== undefined && !key.includes(column);
    set({ changedAt: column, ignore: isStamp ? [...ignore, column] : ignore });
  };
  return (
    <>
      <OneColumn
        label="Load incrementally by"
        description="A column that grows whenever a row is written. Each run then reads only what has changed."
        placeholder="Nothing: read all rows"
        columns={cursorCandidates(typed ?? [])}
        value={changedAt}
        onChange={loadBy}
      />
      <OneColumn
        label="Latest row of a key by"
        description="For a source with several rows for a key. The one with the greatest value counts."
        placeholder={replaces ? 'Nothing: copy all rows' : 'Nothing: a repeated key fails the run'}
        columns={others}
        value={options.orderBy}
        onChange={(orderBy) => set({ orderBy })}
      />
      {!replaces && kind !== 'append' && (
        <SomeColumns
          label="Copied but not compared"
          placeholder="None: every column is compared"
          columns={others}
          value={options.ignore}
          onChange={(ignore) => set({ ignore })}
        />
      )}
      {!replaces && (
        <Flag
          label={`${kind === 'scd2' ? 'Retire' : 'Delete'} keys that leave the source`}
          description={`Each run looks at all the keys. One that comes back gets a new ${kind === 'scd2' ? 'version' : 'row'}.`}
          value={options.deletes}
          onChange={(isOn) => set({ deletes: isOn })}
        />
      )}
    </>
  );
}
