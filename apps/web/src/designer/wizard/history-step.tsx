import { Group, Switch, TextInput } from '@mantine/core';
import { PREVIOUS_PREFIX, UNKNOWN_KEY, USUAL_COLUMNS } from '@rowloom/mapping';
import type { ReactNode } from 'react';
import { Flag } from '../../fields/optional.tsx';
import type { StepProps } from './answers.ts';
import { NamedColumn, SomeColumns } from './column-fields.tsx';

function DateFields({ target, options, set }: StepProps): ReactNode {
  return (
    <Group gap="xs" grow align="flex-start">
      <NamedColumn
        label="Valid from"
        placeholder={USUAL_COLUMNS.validFrom}
        columns={target.columns}
        value={options.validFrom}
        onChange={(validFrom) => set({ validFrom })}
      />
      <NamedColumn
        label="Valid to"
        placeholder={USUAL_COLUMNS.validTo}
        columns={target.columns}
        value={options.validTo}
        onChange={(validTo) => set({ validTo })}
      />
      <NamedColumn
        label="End while current"
        placeholder="NULL"
        columns={['9999-12-31', '2999-12-31']}
        value={options.openEnd}
        onChange={(openEnd) => set({ openEnd })}
      />
    </Group>
  );
}

function VersionFields(props: StepProps): ReactNode {
  const { target, options, set } = props;
  const { dates = true } = options;
  return (
    <>
      <Switch
        label="Date range"
        description="One instant ends a version and starts the next."
        checked={dates}
        onChange={(event) => set({ dates: event.target.checked && undefined })}
      />
      {dates && <DateFields {...props} />}
      <Group gap="xs" grow align="flex-start">
        <NamedColumn
          label="Version number"
          placeholder="None"
          columns={target.columns}
          value={options.versionColumn}
          onChange={(versionColumn) => set({ versionColumn })}
        />
        <NamedColumn
          label="Current flag"
          placeholder="None"
          columns={target.columns}
          value={options.currentFlag}
          onChange={(currentFlag) => set({ currentFlag })}
        />
        <TextInput
          label="Flag values"
          placeholder="1,0 or Y,N"
          disabled={options.currentFlag === undefined}
          value={options.flagValues?.join(',') ?? ''}
          onChange={({ target: { value } }) =>
            set({ flagValues: value ? value.split(',').map((one) => one.trim()) : undefined })
          }
        />
      </Group>
    </>
  );
}

/** The columns in which a dimension keeps its past. */
export function HistoryStep(props: StepProps): ReactNode {
  const { kind, source, target, options, set } = props;
  const uncompared = [...(options.key ?? []), ...(options.ignore ?? [])];
  const compared = source.columns.filter((name) => !uncompared.includes(name));
  return (
    <>
      <NamedColumn
        label="Surrogate key"
        placeholder={USUAL_COLUMNS.surrogateKey}
        columns={target.columns}
        value={options.surrogateKey}
        onChange={(surrogateKey) => set({ surrogateKey })}
      />
      {kind === 'scd2' && <VersionFields {...props} />}
      {kind === 'scd2' && (
        <SomeColumns
          label="Type 1 columns"
          description="A change to these overwrites them in all versions of the key, and makes no new one."
          placeholder="None: every change makes a version"
          columns={compared}
          value={options.overwrite}
          onChange={(overwrite) => set({ overwrite })}
        />
      )}
      {kind === 'scd3' && (
        <SomeColumns
          label="Keep the previous value of"
          description={`Each goes into a column ${PREVIOUS_PREFIX}<column>.`}
          placeholder={target.exists ? 'All that have such a column' : 'All compared columns'}
          columns={compared}
          value={options.previous}
          onChange={(previous) => set({ previous })}
        />
      )}
      <Flag
        label="Unknown member"
        description={`A row with the surrogate key ${UNKNOWN_KEY}, for facts that find no other.`}
        value={options.unknownMember}
        onChange={(isOn) => set({ unknownMember: isOn })}
      />
    </>
  );
}
