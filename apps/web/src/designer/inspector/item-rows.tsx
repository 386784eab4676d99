import { IconArrowUp, IconX } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { EditButton } from '../../fields/buttons.tsx';

export type SetItem<Item> = (changed: Partial<Item>) => void;

interface ItemRowsProps<Item> {
  /** What one item is called. */
  readonly noun: string;
  /** The widths of the controls of a row, as CSS grid columns. */
  readonly columns: string;
  readonly items: readonly Item[];
  /** Its items can be moved. */
  readonly isOrdered?: boolean;
  /** @param which such as `condition 2` */
  render(item: Item, set: SetItem<Item>, which: string): ReactNode;
  onChange(items: Item[]): void;
}

/** A setting that is a list, with a row of controls for each item. */
export function ItemRows<Item>(props: ItemRowsProps<Item>): ReactNode {
  const { noun, columns, items, isOrdered, render, onChange } = props;
  return [...items.entries()].map(([index, item]) => {
    const which = `${noun} ${index + 1}`;
    const others = items.toSpliced(index, 1);
    return (
      <div key={index} className="port-row" style={{ gridTemplateColumns: columns }}>
        {render(item, (changed) => onChange(items.with(index, { ...item, ...changed })), which)}
        {isOrdered && (
          <EditButton
            icon={IconArrowUp}
            label={`Move ${which} up`}
            disabled={index === 0}
            onClick={() => onChange(others.toSpliced(index - 1, 0, item))}
          />
        )}
        <EditButton icon={IconX} label={`Remove ${which}`} onClick={() => onChange(others)} />
      </div>
    );
  });
}
