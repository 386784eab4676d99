import { ActionIcon, Button, Group, Modal, Text, Tooltip } from '@mantine/core';
import { type Icon, IconAlertCircle, IconAlertTriangle, IconInfoCircle } from '@tabler/icons-react';
import type { CSSProperties, ReactNode } from 'react';

/** A style that sets the CSS variable `--tone`. */
export function toned(colour: string): CSSProperties & { '--tone': string } {
  return { '--tone': colour };
}

export const SEVERITIES = {
  error: { Icon: IconAlertCircle, colour: 'var(--danger)' },
  warning: { Icon: IconAlertTriangle, colour: 'var(--caution)' },
  note: { Icon: IconInfoCircle, colour: 'var(--accent)' },
};

interface BannerProps {
  readonly severity: keyof typeof SEVERITIES;
  readonly children: ReactNode;
  readonly actions?: ReactNode;
}

export function Banner({ severity, children, actions }: BannerProps): ReactNode {
  const { Icon: Sign, colour } = SEVERITIES[severity];
  return (
    <div className="banner" role={severity === 'note' ? 'status' : 'alert'} style={toned(colour)}>
      <Sign size={15} />
      <div style={{ flex: 1, minWidth: 0 }}>{children}</div>
      {actions}
    </div>
  );
}

interface PlaceholderProps {
  readonly icon?: Icon;
  readonly children: ReactNode;
  readonly action?: ReactNode;
}

export function Placeholder({ icon: Sign, children, action }: PlaceholderProps): ReactNode {
  return (
    <div className="placeholder">
      {Sign && <Sign size={24} stroke={1.5} />}
      <p>{children}</p>
      {action}
    </div>
  );
}

/** For a banner, a strip or a row of a list. */
export const SmallButton = Button.withProps({
  size: 'compact-xs',
  variant: 'default',
  flex: 'none',
});

export interface IconButtonProps {
  readonly icon: Icon;
  readonly label: string;
  readonly disabled?: boolean;
  readonly large?: boolean;
  onClick(): void;
}

export function IconButton({
  icon: Sign,
  label,
  disabled,
  large,
  onClick,
}: IconButtonProps): ReactNode {
  return (
    <Tooltip label={label}>
      <ActionIcon
        variant="subtle"
        color="gray"
        size={large ? 28 : 22}
        bg={disabled ? 'transparent' : undefined}
        aria-label={label}
        disabled={disabled}
        onClick={onClick}
      >
        <Sign size={large ? 17 : 14} />
      </ActionIcon>
    </Tooltip>
  );
}

export function SectionTitle({
  title,
  children,
}: {
  title: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="section-title">
      <h2>{title}</h2>
      <Group gap={2} wrap="nowrap">
        {children}
      </Group>
    </div>
  );
}

interface ConfirmProps {
  readonly title: string;
  readonly verb: string;
  readonly children: ReactNode;
  onConfirm(): void;
  onClose(): void;
}

export function Confirm({ title, verb, children, onConfirm, onClose }: ConfirmProps): ReactNode {
  const confirm = (): void => {
    onConfirm();
    onClose();
  };
  return (
    <Modal opened title={title} onClose={onClose}>
      <Text size="sm" component="div">
        {children}
      </Text>
      <Group justify="flex-end" mt="md" gap="xs">
        <Button variant="default" onClick={onClose} data-autofocus>
          Cancel
        </Button>
        <Button color="red.8" onClick={confirm}>
          {verb}
        </Button>
      </Group>
    </Modal>
  );
}
