import { Portal } from '@mantine/core';
import { useWindowEvent } from '@mantine/hooks';
import type { Position } from '@rowloom/mapping';
import { IconBan } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import { landingUnder, pointerOf, type WireEnd } from './under-pointer.ts';

const WIDTH = 320;

/** While a wire is dragged, says beside the pointer why it cannot end there. */
export function WireHint({ problemAt }: { problemAt(to: WireEnd): string | undefined }): ReactNode {
  const [hint, setHint] = useState<Position & { problem: string }>();
  useWindowEvent('pointermove', (event) => {
    const pointer = pointerOf(event);
    const to = landingUnder(pointer);
    const problem = to && problemAt(to);
    setHint(problem ? { ...pointer, problem } : undefined);
  });
  if (!hint) return null;
  const left = Math.min(hint.x + 14, window.innerWidth - WIDTH);
  return (
    <>
      <span className="wire-refused" hidden />
      <Portal>
        <div
          className="wire-hint"
          role="status"
          style={{ left, top: hint.y + 16, maxWidth: WIDTH }}
        >
          <IconBan size={15} />
          {hint.problem}
        </div>
      </Portal>
    </>
  );
}
