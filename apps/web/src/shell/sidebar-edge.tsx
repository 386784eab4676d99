import { useLocalStorage } from '@mantine/hooks';
import type { KeyboardEvent, ReactNode } from 'react';

const WIDTH = { least: 180, usual: 232, most: 480, step: 16 };

export function useSidebarWidth(): [number, (width: number) => void] {
  const [width, set] = useLocalStorage({
    key: 'sidebar width',
    defaultValue: WIDTH.usual,
    getInitialValueInEffect: false,
  });
  return [width, (wanted) => set(Math.round(Math.min(WIDTH.most, Math.max(WIDTH.least, wanted))))];
}

export function SidebarEdge({
  width,
  onResize,
}: {
  width: number;
  onResize(width: number): void;
}): ReactNode {
  const press = (event: KeyboardEvent): void => {
    if (event.key !== 'ArrowLeft' && event.key !== 'ArrowRight') return;
    event.preventDefault();
    onResize(width + (event.key === 'ArrowLeft' ? -WIDTH.step : WIDTH.step));
  };
  return (
    <hr
      className="sidebar-edge"
      tabIndex={0}
      aria-label="Width of the sidebar"
      aria-orientation="vertical"
      aria-valuenow={width}
      aria-valuemin={WIDTH.least}
      aria-valuemax={WIDTH.most}
      onKeyDown={press}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={(event) =>
        event.currentTarget.hasPointerCapture(event.pointerId) && onResize(event.clientX)
      }
    />
  );
}
