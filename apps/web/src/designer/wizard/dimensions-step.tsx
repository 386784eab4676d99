import { Fieldset, Group, Select, Stack } from '@mantine/core';
import {
  type ConnectionFacts,
  type DimensionUse,
  findByName,
  USUAL_COLUMNS,
} from '@rowloom/mapping';
import { familyOf } from '@rowloom/values';
import { IconTrash } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { addressOfTyped } from '../../connections/use-tables.ts';
import { AddButton } from '../../fields/buttons.tsx';
import { Fold } from '../../fields/section.tsx';
import { IconButton } from '../../shell/parts.tsx';
import type { StepProps } from './answers.ts';
import { NamedColumn, OneColumn, SomeColumns } from './column-fields.tsx';
import { TableFields, type TableText, useChosenTable } from './table-choice.tsx';

const EARLY_CHOICES = [
  { value: 'first', label: 'The first version' },
  { value: 'unknown', label: 'The unknown member' },
] as const;

export interface DimensionAnswer {
  readonly id: number;
  readonly table: TableText;
  readonly into?: string;
  /** Each column of the dimension's key, and that of the fact which has its value. */
  readonly key: readonly (readonly [dimension: string, fact?: string])[];
}

export function dimensionUses(
  answers: readonly DimensionAnswer[],
  connections: readonly ConnectionFacts[],
): DimensionUse[] {
  return answers.map(({ table, into = '', key }) => ({
    ...addressOfTyped(
      table.connection,
      table.text,
      [],
      connections.find(({ name }) => name === table.connection)?.kind,
    ),
    into,
    key: key.map(([column, fact = column]) => `${fact}=${column}`),
  }));
}

interface DimensionProps extends Pick<StepProps, 'source' | 'target'> {
  readonly answer: DimensionAnswer;
  onChange(changed: Partial<DimensionAnswer>): void;
}

function KeyFields({ answer, source, onChange }: DimensionProps): ReactNode {
  const pair = (column: string, fact: string | undefined): void =>
    onChange({ key: answer.key.map((one) => (one[0] === column ? [column, fact] : one)) });
  return answer.key.map(([column, fact]) => (
    <OneColumn
      key={column}
      label={`The fact's column for ${column}`}
      required
      columns={source.columns}
      value={fact}
      onChange={(chosen) => pair(column, chosen)}
    />
  ));
}

function DimensionFields(props: DimensionProps): ReactNode {
  const { answer, source, target, onChange } = props;
  const table = useChosenTable(answer.table);
  const partnerOf = (column: string): string | undefined =>
    answer.key.find(([one]) => one === column)?.[1] ??
    findByName(source.shape?.columns ?? [], column)?.name;
  return (
    <>
      <TableFields
        name="Dimension"
        value={answer.table}
        onChange={(chosen) => onChange({ table: chosen, key: [] })}
      />
      <Group gap="xs" grow align="flex-start">
        <SomeColumns
          label="Its business key"
          placeholder="As its mapping says"
          columns={table.columns}
          value={answer.key.map(([column]) => column)}
          onChange={(columns = []) =>
            onChange({ key: columns.map((one) => [one, partnerOf(one)]) })
          }
        />
        <NamedColumn
          label="Its surrogate key goes into"
          required
          columns={target.columns}
          value={answer.into}
          onChange={(into) => onChange({ into })}
        />
      </Group>
      <KeyFields {...props} />
    </>
  );
}

const NAMES = [
  ['surrogateKey', 'Surrogate key'],
  ['validFrom', 'Valid from'],
  ['validTo', 'Valid to'],
] as const;

function ColumnNames({ options, set }: StepProps): ReactNode {
  return (
    <Fold
      title="Columns of dimensions that no mapping loads"
      isSet={NAMES.some(([name]) => options[name])}
    >
      <Group gap="xs" grow>
        {NAMES.map(([name, label]) => (
          <NamedColumn
            key={name}
            label={label}
            placeholder={USUAL_COLUMNS[name]}
            columns={[]}
            value={options[name]}
            onChange={(column) => set({ [name]: column })}
          />
        ))}
      </Group>
    </Fold>
  );
}

interface DimensionsProps extends StepProps {
  readonly answers: readonly DimensionAnswer[];
  onChange(change: (answers: readonly DimensionAnswer[]) => DimensionAnswer[]): void;
}

/** The dimensions that a fact refers to, and the date at which it does. */
export function DimensionsStep(props: DimensionsProps): ReactNode {
  const { source, target, options, set, answers, onChange } = props;
  const dates = source.shape?.columns.filter(({ type }) =>
    ['date', 'string'].includes(familyOf(type)),
  );
  const add = (): void =>
    onChange((all) => {
      const last = all.at(-1);
      const table = { connection: last?.table.connection ?? target.address.connection, text: '' };
      return [...all, { id: (last?.id ?? 0) + 1, table, key: [] }];
    });
  const legend = ({ id }: DimensionAnswer, name: string): ReactNode => (
    <Group gap={4} fz="xs" fw={600}>
      {name}
      {answers.length > 1 && (
        <IconButton
          icon={IconTrash}
          label={`Remove ${name}`}
          onClick={() => onChange((all) => all.filter((one) => one.id !== id))}
        />
      )}
    </Group>
  );
  return (
    <>
      <Group gap="xs" grow align="flex-start">
        <OneColumn
          label="Date of a fact"
          description="It gets the versions that were valid then."
          columns={dates?.map(({ name }) => name) ?? []}
          value={options.asOf}
          onChange={(asOf) => set({ asOf })}
        />
        <Select
          label="A fact older than all versions gets"
          data={EARLY_CHOICES}
          value={options.earlyFacts ?? 'first'}
          onChange={(earlyFacts) => set({ earlyFacts: earlyFacts ?? undefined })}
        />
      </Group>
      {answers.map((answer, at) => (
        <Fieldset key={answer.id} legend={legend(answer, `Dimension ${at + 1}`)} p="xs" pt={0}>
          <Stack gap="xs">
            <DimensionFields
              answer={answer}
              source={source}
              target={target}
              onChange={(changed) =>
                onChange((all) =>
                  all.map((one) => (one.id === answer.id ? { ...one, ...changed } : one)),
                )
              }
            />
          </Stack>
        </Fieldset>
      ))}
      <Group>
        <AddButton label="Add a dimension" onClick={add} />
      </Group>
      <ColumnNames {...props} />
    </>
  );
}
