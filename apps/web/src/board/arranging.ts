import { type Box, CARD, type Position } from '@rowloom/mapping';
import type { Node } from '@xyflow/react';
import type { Layout } from './places.ts';

export type Axis = 'x' | 'y';
const EXTENT = { x: 'width', y: 'height' } as const;

export function boxOf({ id, position, measured }: Node): Box {
  return {
    id,
    ...position,
    width: measured?.width ?? CARD.width,
    height: measured?.height ?? CARD.height,
  };
}

function along(box: Box, axis: Axis, value: number): [string, Position] {
  return [box.id, { x: box.x, y: box.y, [axis]: Math.round(value) }];
}

function spanOf(boxes: readonly Box[], axis: Axis): [start: number, length: number] {
  const start = Math.min(...boxes.map((box) => box[axis]));
  return [start, Math.max(...boxes.map((box) => box[axis] + box[EXTENT[axis]])) - start];
}

/** @param share 0 for the left or top edges, 1 for the right or bottom ones */
export function aligned(boxes: readonly Box[], axis: Axis, share: number): Layout {
  const [start, length] = spanOf(boxes, axis);
  return Object.fromEntries(
    boxes.map((box) => along(box, axis, start + share * (length - box[EXTENT[axis]]))),
  );
}

/** With equal gaps between them. */
export function distributed(boxes: readonly Box[], axis: Axis): Layout {
  const [start, length] = spanOf(boxes, axis);
  const filled = boxes.reduce((sum, box) => sum + box[EXTENT[axis]], 0);
  const gap = (length - filled) / (boxes.length - 1);
  const places: [string, Position][] = [];
  let next = start;
  for (const box of boxes.toSorted((a, b) => a[axis] - b[axis])) {
    places.push(along(box, axis, next));
    next += box[EXTENT[axis]] + gap;
  }
  return Object.fromEntries(places);
}

/** The nearest box in a direction. One that is in line beats one that is off to the side. */
export function neighbourOf(
  from: Box,
  boxes: readonly Box[],
  axis: Axis,
  sign: number,
): Box | undefined {
  const across = axis === 'x' ? 'y' : 'x';
  const ahead = (box: Box): number => (box[axis] - from[axis]) * sign;
  const distance = (box: Box): number => ahead(box) + 2 * Math.abs(box[across] - from[across]);
  return boxes.filter((box) => ahead(box) > 0).sort((a, b) => distance(a) - distance(b))[0];
}
