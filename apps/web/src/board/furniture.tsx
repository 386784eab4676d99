import { IconCommand, IconMap, IconSitemap } from '@tabler/icons-react';
import { Background, ControlButton, Controls, MiniMap } from '@xyflow/react';
import { memo, type ReactNode } from 'react';
import { openPalette } from '../commands/command-host.tsx';
import { useMay } from '../team/rights.tsx';
import { FIT } from './places.ts';

const MINIMAP = { width: 150, height: 90 };

/** The background, the buttons and the minimap of a canvas. */
export const Furniture = memo(function Furniture({
  hasMap,
  onTidy,
  onMap,
}: {
  hasMap: boolean;
  onTidy(): void;
  onMap(): void;
}): ReactNode {
  const mayEdit = useMay('designer');
  const buttons = [
    ...(mayEdit ? [['Tidy', IconSitemap, onTidy] as const] : []),
    ['Minimap', IconMap, onMap],
    ['Commands', IconCommand, openPalette],
  ] as const;
  return (
    <>
      <Background gap={18} />
      <Controls showInteractive={false} orientation="horizontal" fitViewOptions={FIT}>
        {buttons.map(([label, Icon, run]) => (
          <ControlButton
            key={label}
            className="outlined"
            aria-label={label}
            title={label}
            onClick={run}
          >
            <Icon />
          </ControlButton>
        ))}
      </Controls>
      {hasMap && <MiniMap pannable zoomable style={MINIMAP} />}
    </>
  );
});
