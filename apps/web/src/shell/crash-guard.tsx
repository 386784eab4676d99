import { Button } from '@mantine/core';
import { messageOf } from '@rowloom/values';
import { IconAlertCircle } from '@tabler/icons-react';
import { Component, type ReactNode } from 'react';
import { Placeholder } from './parts.tsx';

/** Shows a fault in the page's own code as a message, and not as a blank page. */
export class CrashGuard extends Component<{ children: ReactNode }, { message?: string }> {
  override state: { message?: string } = {};

  static getDerivedStateFromError(error: unknown): { message: string } {
    return { message: messageOf(error) };
  }

  override render(): ReactNode {
    if (this.state.message === undefined) return this.props.children;
    const reload = <Button onClick={() => location.reload()}>Reload</Button>;
    return (
      <div className="shell">
        <Placeholder icon={IconAlertCircle} action={reload}>
          This page failed: {this.state.message}. Your edits are kept.
        </Placeholder>
      </div>
    );
  }
}
