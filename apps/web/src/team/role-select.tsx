import { Select, type SelectProps } from '@mantine/core';
import { includesRole, ROLE_SUMMARIES, ROLES, type Role, roleSchema } from '@rowloom/mapping';
import type { ReactNode } from 'react';

interface RoleSelectProps extends Pick<SelectProps, 'label' | 'aria-label' | 'w'> {
  readonly value: Role;
  readonly most?: Role;
  onChange(role: Role): void;
}

export function RoleSelect({
  most = 'administrator',
  onChange,
  ...props
}: RoleSelectProps): ReactNode {
  return (
    <Select
      {...props}
      allowDeselect={false}
      searchable={false}
      data={ROLES.filter((role) => includesRole(most, role))}
      comboboxProps={{ width: 380, position: 'bottom-start' }}
      renderOption={({ option: { value } }) => (
        <div>
          {value}
          <div className="hint">{ROLE_SUMMARIES[roleSchema.parse(value)]}</div>
        </div>
      )}
      onChange={(role) => onChange(roleSchema.parse(role))}
    />
  );
}
