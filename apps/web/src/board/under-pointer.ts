import type { Position } from '@rowloom/mapping';

/** A card and, for a row of it that stands for one of its handles, that handle. */
export interface WireEnd {
  readonly card: string;
  readonly handle?: string;
}

export function pointerOf(event: { clientX: number; clientY: number } | TouchEvent): Position {
  const point = 'changedTouches' in event ? event.changedTouches[0] : event;
  return { x: point?.clientX ?? 0, y: point?.clientY ?? 0 };
}

export function landingUnder({ x, y }: Position): WireEnd | undefined {
  const element = document.elementFromPoint(x, y);
  const card = element?.closest('.card')?.closest<HTMLElement>('.react-flow__node')?.dataset.id;
  const handle = element?.closest<HTMLElement>('[data-landing]')?.dataset.landing;
  return card === undefined ? undefined : { card, handle };
}

export function isOverCanvas({ x, y }: Position): boolean {
  return Boolean(document.elementFromPoint(x, y)?.closest('.react-flow__pane'));
}

/** The id of the edge at a point, even below a card. */
export function edgeUnder({ x, y }: Position): string | undefined {
  return document
    .elementsFromPoint(x, y)
    .map((element) => element.closest<SVGElement>('.react-flow__edge:not(.port-wire)')?.dataset.id)
    .find((id) => id !== undefined);
}
