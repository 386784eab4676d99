import { Select } from '@mantine/core';
import type { EngineChoice } from '@rowloom/mapping';
import type { ReactNode } from 'react';

const AUTO = 'Inside the database if it can be';
const ENGINES = [
  { value: 'auto', label: AUTO },
  { value: 'embedded', label: 'Embedded' },
  { value: 'database', label: 'Inside the database' },
  { value: 'trino', label: 'On Trino' },
] as const;

interface EngineSelectProps {
  readonly value: EngineChoice | undefined;
  readonly placeholder?: string;
  onChange(engine: EngineChoice | undefined): void;
}

export function EngineSelect({
  value,
  placeholder = AUTO,
  onChange,
}: EngineSelectProps): ReactNode {
  return (
    <Select
      label="Engine"
      description="Where the rows are computed. The result is the same."
      placeholder={placeholder}
      clearable
      clearButtonProps={{ 'aria-label': 'Clear the engine' }}
      data={ENGINES}
      value={value ?? null}
      onChange={(engine) => onChange(engine ?? undefined)}
    />
  );
}
