import type { ReactNode } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';

interface WorkbenchProps {
  readonly canvas: ReactNode;
  readonly below: ReactNode;
  readonly settings: ReactNode;
}

export function Workbench({ canvas, below, settings }: WorkbenchProps): ReactNode {
  const across = useDefaultLayout({ id: 'rowloom.across', storage: localStorage });
  const down = useDefaultLayout({ id: 'rowloom.down', storage: localStorage });
  return (
    <Group style={{ flex: 1, minHeight: 0 }} {...across}>
      <Panel id="work" minSize={360}>
        <Group orientation="vertical" {...down}>
          <Panel id="canvas" minSize={140}>
            {canvas}
          </Panel>
          <Separator className="divider" />
          <Panel id="below" defaultSize="40%" minSize={36}>
            {below}
          </Panel>
        </Group>
      </Panel>
      <Separator className="divider" />
      <Panel id="settings" defaultSize={340} minSize={300} maxSize="60%">
        <aside className="inspector" aria-label="Settings">
          {settings}
        </aside>
      </Panel>
    </Group>
  );
}
