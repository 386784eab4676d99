import { PasswordInput } from '@mantine/core';
import { LONGEST_PASSWORD, SHORTEST_PASSWORD } from '@rowloom/mapping';
import type { ReactNode } from 'react';

interface NewPasswordProps {
  readonly label?: string;
  readonly size?: string;
  readonly value: string;
  onChange(value: string): void;
}

export function NewPassword({
  label = 'Password',
  size = 'xs',
  value,
  onChange,
}: NewPasswordProps): ReactNode {
  return (
    <PasswordInput
      label={label}
      size={size}
      description={`From ${SHORTEST_PASSWORD} to ${LONGEST_PASSWORD} characters.`}
      required
      minLength={SHORTEST_PASSWORD}
      autoComplete="new-password"
      value={value}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}
