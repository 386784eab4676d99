import { Group, Select } from '@mantine/core';
import {
  columnPorts,
  DATABASE_KINDS,
  type Script,
  type TargetOptions,
  type Variant,
} from '@rowloom/mapping';
import { IconX } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { TREATMENTS } from '../../designer/forms/target.tsx';
import { AddButton } from '../../fields/buttons.tsx';
import { Flag } from '../../fields/optional.tsx';
import { Fold, Section } from '../../fields/section.tsx';
import { ValueInputs, withEntry } from '../../parameters/value-input.tsx';
import { IconButton } from '../../shell/parts.tsx';
import type { OutlinedTask } from '../editor.ts';
import { Code, ConnectionInput } from './fields.tsx';

const TARGET_OPTIONS = [
  ['truncate', 'Truncate'],
  ['updateElseInsert', 'Update else insert'],
  ['allowMassDelete', 'Mass deletes'],
] as const;

interface VariantProps {
  readonly variant: Variant;
  readonly facts: NonNullable<OutlinedTask['facts']>;
  /** For the full variant, the settings that hold where it has none. */
  readonly usual?: Variant;
  set(changed: Variant, field?: string): void;
}

function entryOf<Value>(
  entries: Record<string, Value> | undefined,
  key: string,
): Value | undefined {
  return entries && Object.hasOwn(entries, key) ? entries[key] : undefined;
}

function Filters({ variant: { filters }, facts, usual, set }: VariantProps): ReactNode {
  const { sources } = facts;
  const strays = Object.keys(filters ?? {})
    .filter((name) => !sources.some((source) => source.name === name))
    .map((name) => ({ name, filter: '', isSql: true, columns: [], problems: [] }));
  return [...sources, ...strays].map(({ name, filter, isSql, columns, problems }) => {
    const own = entryOf(filters, name);
    const otherwise = entryOf(usual?.filters, name) ?? filter;
    const write = (text: string | undefined, field?: string): void =>
      set({ filters: withEntry(filters, name, text) }, field);
    return (
      <div key={name} className="inspector-section">
        <Flag
          label={`Own filter for ${name}`}
          description={own === undefined ? otherwise || 'It reads all rows.' : undefined}
          value={own !== undefined}
          onChange={(isOn) => write(isOn ? otherwise : undefined)}
        />
        {own !== undefined && (
          <Code
            label={`Filter of ${name}`}
            placeholder="All rows"
            isSql={isSql}
            ports={columnPorts(columns)}
            problems={problems}
            value={own}
            onChange={(text) => write(text, `filters.${name}`)}
          />
        )}
      </div>
    );
  });
}

function Targets({
  variant: { targets, treatRowsAs },
  facts,
  usual,
  set,
}: VariantProps): ReactNode {
  const inherited = usual ? 'As usual' : 'As in the mapping';
  const optionsOf = (name: string): ReactNode => {
    const options = entryOf(targets, name);
    const choose = (option: keyof TargetOptions, choice: string | null): void => {
      const changed = withEntry<boolean>(
        options,
        option,
        choice === null ? undefined : choice === 'Yes',
      );
      set({ targets: withEntry(targets, name, changed) });
    };
    return (
      <fieldset key={name} className="formula" aria-label={name} style={{ margin: 0 }}>
        <b className="mono clipped">{name}</b>
        {TARGET_OPTIONS.map(([option, label]) => {
          const value = options?.[option];
          return (
            <Group key={option} gap="xs" wrap="nowrap" justify="space-between" fz={12}>
              {label}
              <Select
                aria-label={label}
                w={150}
                placeholder={inherited}
                clearable
                data={['Yes', 'No']}
                value={value === undefined ? null : (value && 'Yes') || 'No'}
                onChange={(choice) => choose(option, choice)}
              />
            </Group>
          );
        })}
      </fieldset>
    );
  };
  return (
    <Fold title="Targets" isSet={targets !== undefined || treatRowsAs !== undefined}>
      <Select
        label="Treat rows as"
        placeholder={inherited}
        clearable
        data={TREATMENTS}
        value={treatRowsAs ?? null}
        onChange={(chosen) => set({ treatRowsAs: chosen ?? undefined })}
      />
      {[...new Set([...facts.targets, ...Object.keys(targets ?? {})])].map(optionsOf)}
    </Fold>
  );
}

function Scripts({
  when,
  title,
  variant,
  set,
}: VariantProps & { when: 'preSql' | 'postSql'; title: string }): ReactNode {
  const scripts = variant[when] ?? [];
  const write = (changed: Script[], field?: string): void =>
    set({ [when]: changed.length > 0 ? changed : undefined }, field);
  const add = <AddButton label={`Add ${title}`} onClick={() => write([...scripts, { sql: '' }])} />;
  return (
    <Section title={title} actions={add}>
      {[...scripts.entries()].map(([index, script]) => (
        <div key={index} className="formula">
          <Group gap={4} wrap="nowrap" align="flex-end" grow preventGrowOverflow={false}>
            <ConnectionInput
              label="Connection"
              placeholder="That of the first target"
              kinds={DATABASE_KINDS}
              value={script.connection}
              onChange={(connection) =>
                write(scripts.with(index, { ...script, connection }), `${when}.${index}.connection`)
              }
            />
            <span style={{ flex: 'none' }}>
              <IconButton
                large
                icon={IconX}
                label={`Remove this ${title}`}
                onClick={() => write(scripts.toSpliced(index, 1))}
              />
            </span>
          </Group>
          <Code
            label={title}
            isSql
            value={script.sql}
            onChange={(sql) => write(scripts.with(index, { ...script, sql }), `${when}.${index}`)}
          />
        </div>
      ))}
    </Section>
  );
}

/** What a task, or its full variant, does differently from its mapping. */
export function VariantFields(props: VariantProps): ReactNode {
  const { variant, facts, usual, set } = props;
  return (
    <>
      {(facts.parameters.length > 0 || variant.parameters) && (
        <Section title="Parameters">
          <ValueInputs
            known={facts.parameters}
            values={variant.parameters}
            onChange={(parameters, field) => set({ parameters }, field)}
          />
        </Section>
      )}
      <Section title="Filters">
        <Filters {...props} />
      </Section>
      <Targets {...props} />
      <Fold
        title="SQL before and after"
        isSet={variant.preSql !== undefined || variant.postSql !== undefined}
      >
        <Scripts when="preSql" title="pre-SQL" {...props} />
        <Scripts when="postSql" title="post-SQL" {...props} />
        <span className="hint">
          It runs in the load's transaction.
          {usual && ' Where there is none here, the usual SQL runs.'}
        </span>
      </Fold>
    </>
  );
}
