import { useIntersection } from '@mantine/hooks';
import { type ReactNode, useRef } from 'react';

const BLOCK = 20;
const LIKELY_ROW_HEIGHT = 26;

interface BlockProps {
  readonly className: string;
  readonly isNeeded: boolean;
  readonly count: number;
  rows(): ReactNode;
}

/** Out of sight, it is an empty box of the height that it had. */
function Block({ className, isNeeded, count, rows }: BlockProps): ReactNode {
  const { ref, entry } = useIntersection<HTMLDivElement>();
  const height = useRef(count * LIKELY_ROW_HEIGHT);
  const isShown =
    isNeeded || entry?.isIntersecting || entry?.target.contains(document.activeElement);
  if (entry) height.current = entry.boundingClientRect.height;
  return (
    <div ref={ref} className={className} style={isShown ? undefined : { height: height.current }}>
      {isShown && rows()}
    </div>
  );
}

interface LongListProps<Item> {
  readonly items: readonly Item[];
  readonly className?: string;
  /** The positions of items that are shown in any case. */
  readonly always?: readonly number[];
  render(item: Item, index: number): ReactNode;
}

/** Draws only what is in sight, so that a node with hundreds of ports stays quick to type in. */
export function LongList<Item>({
  items,
  className = 'port-list',
  always = [0],
  render,
}: LongListProps<Item>): ReactNode {
  const starts = Array.from({ length: Math.ceil(items.length / BLOCK) }, (_, at) => at * BLOCK);
  return (
    <div className={className}>
      {starts.map((start) => {
        const own = items.slice(start, start + BLOCK);
        return (
          <Block
            key={start}
            className={className}
            count={own.length}
            isNeeded={always.some((at) => start <= at && at < start + BLOCK)}
            rows={() => own.map((item, at) => render(item, start + at))}
          />
        );
      })}
    </div>
  );
}
