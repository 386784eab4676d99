import { Modal } from '@mantine/core';
import { groupBy } from '@rowloom/values';
import type { ReactNode } from 'react';
import { Keys } from './keys.tsx';
import { allCommands } from './registry.ts';

export function ShortcutSheet({ onClose }: { onClose(): void }): ReactNode {
  const groups = groupBy(
    allCommands().filter(({ keys }) => keys?.length),
    ({ group }) => group,
  );
  return (
    <Modal opened onClose={onClose} title="Shortcuts" size={920}>
      <div className="shortcuts">
        {[...groups].map(([group, commands]) => (
          <section key={group}>
            <h3>{group}</h3>
            {commands.map(({ label, keys }) => (
              <p key={label}>
                {label} <Keys keys={keys?.[0]} />
              </p>
            ))}
          </section>
        ))}
      </div>
    </Modal>
  );
}
