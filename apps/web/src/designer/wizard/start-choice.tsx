import { Chip, SimpleGrid } from '@mantine/core';
import type { TemplateKind } from '@rowloom/mapping';
import type { ReactNode } from 'react';

export type Start = TemplateKind | 'empty';
export type Step = 'Tables' | 'Changes' | 'History' | 'Dimensions';

const OF_DIMENSION: readonly Step[] = ['Tables', 'Changes', 'History'];

const STARTS: { value: Start; label: string; summary: string; steps: readonly Step[] }[] = [
  { value: 'empty', label: 'Empty canvas', summary: 'Draw the mapping yourself.', steps: [] },
  {
    value: 'copy',
    label: 'Copy',
    summary: "Replaces the target's rows with the source's.",
    steps: ['Tables', 'Changes'],
  },
  {
    value: 'append',
    label: 'Append',
    summary: 'Inserts the rows whose key is new.',
    steps: ['Tables', 'Changes'],
  },
  {
    value: 'fact',
    label: 'Fact',
    summary: 'Loads facts, each with the version of its dimensions that was valid at its date.',
    steps: ['Tables', 'Dimensions', 'Changes'],
  },
  {
    value: 'scd1',
    label: 'SCD type 1',
    summary: 'Inserts new keys, and overwrites changed rows.',
    steps: OF_DIMENSION,
  },
  {
    value: 'scd2',
    label: 'SCD type 2',
    summary: 'Keeps every version of each row.',
    steps: OF_DIMENSION,
  },
  {
    value: 'scd3',
    label: 'SCD type 3',
    summary: 'Overwrites changed rows, and keeps the value before beside the new one.',
    steps: OF_DIMENSION,
  },
];

export function stepsOf(start: Start): readonly Step[] {
  return STARTS.find(({ value }) => value === start)?.steps ?? [];
}

export function StartChoice({
  start,
  onChange,
}: {
  start: Start;
  onChange(start: Start): void;
}): ReactNode {
  return (
    <>
      <SimpleGrid cols={4} spacing={6} role="radiogroup" aria-label="Start from">
        {STARTS.map(({ value, label }) => (
          <Chip
            key={value}
            type="radio"
            name="start"
            size="xs"
            radius="sm"
            styles={{ label: { width: '100%', justifyContent: 'center', paddingInline: 4 } }}
            checked={value === start}
            onChange={() => onChange(value)}
          >
            {label}
          </Chip>
        ))}
      </SimpleGrid>
      <span className="hint">{STARTS.find(({ value }) => value === start)?.summary}</span>
    </>
  );
}
