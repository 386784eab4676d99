import {
  CARD,
  type Finding,
  findingText,
  type Note,
  type Position,
  tidied,
} from '@rowloom/mapping';

const NOTE = { width: 300, height: 120, gap: 20, inRow: 5 };
const GROUP_HEIGHT = 22;

/** From left to right. A card is taller by each group that it lists. */
export function layoutOf(
  cards: readonly { readonly name: string; readonly groups?: readonly unknown[] }[],
  edges: readonly { readonly source: string; readonly target: string }[],
): Record<string, Position> {
  const boxes = cards.map(({ name: id, groups }) => ({
    id,
    x: 40,
    y: 40,
    width: CARD.width,
    height: CARD.height + GROUP_HEIGHT * (groups ? groups.length + 1 : 0),
  }));
  return boxes.length > 0 ? tidied(boxes, edges) : {};
}

/** In rows above the nodes. */
export function notesOf(findings: readonly Finding[]): Note[] | undefined {
  const { width, height, gap, inRow } = NOTE;
  const notes = findings.map((finding, at) => ({
    x: 40 + (at % inRow) * (width + gap),
    y: -(1 + Math.floor(at / inRow)) * (height + gap),
    width,
    height,
    text: findingText(finding),
  }));
  return notes.length > 0 ? notes : undefined;
}
