import {
  type KindName,
  type MappingNode,
  type NodeOf,
  procedureLabel,
  type ReadSettings,
  type TargetNode,
  tableLabel,
} from '@rowloom/mapping';
import { countOf } from '@rowloom/values';
import {
  IconArrowsJoin2,
  IconArrowsSplit2,
  IconBan,
  IconDatabaseCog,
  IconDatabaseExport,
  IconDatabaseImport,
  IconFilter,
  IconFlag,
  IconLogin2,
  IconLogout,
  IconMathFunction,
  IconNumber123,
  IconPodium,
  IconPuzzle,
  IconRowInsertBottom,
  IconSortAscending,
  IconSql,
  IconStack2,
  IconSum,
  IconZoomScan,
} from '@tabler/icons-react';
import type { Look } from '../board/card.tsx';

interface NodeLook<Node> extends Look {
  /** What the card says under the node's name. */
  caption(node: Node): string;
}

function readCaption(node: ReadSettings): string {
  const what =
    node.sql === undefined
      ? [node, ...(node.joins ?? [])].map(tableLabel).join(' + ')
      : 'SQL query';
  if (what && node.load && node.load.type !== 'full') return `${what}, ${node.load.type}`;
  return what && node.filter?.trim() ? `${what}, filtered` : what;
}

function writeCaption(node: TargetNode): string {
  return node.loadOrder === undefined
    ? tableLabel(node)
    : `order ${node.loadOrder}: ${tableLabel(node)}`;
}

export const LOOKS: { readonly [Kind in KindName]: NodeLook<NodeOf<Kind>> } = {
  source: { icon: IconDatabaseExport, colour: '#1790a6', caption: readCaption },
  lookup: {
    icon: IconZoomScan,
    colour: '#3f86e8',
    caption: (node) =>
      `${node.returns === undefined ? '' : ':LKP on '}${readCaption(node)}${node.dynamic ? ', dynamic' : ''}${node.onMultiple === 'all' ? ', all matches' : ''}`,
  },
  expression: {
    icon: IconMathFunction,
    colour: '#8667e8',
    caption: ({ outputs }) => outputs.map(({ name }) => name).join(', '),
  },
  filter: { icon: IconFilter, colour: '#d1559a', caption: ({ condition }) => condition },
  router: {
    icon: IconArrowsSplit2,
    colour: '#d1559a',
    caption: ({ groups }) => countOf(groups.length, 'group'),
  },
  joiner: {
    icon: IconArrowsJoin2,
    colour: '#3f86e8',
    caption: ({ conditions }) =>
      conditions
        .map(({ master, detail }) => (detail.startsWith(master) ? master : detail))
        .join(', '),
  },
  union: {
    icon: IconStack2,
    colour: '#3f86e8',
    caption: ({ inputs }) => countOf(inputs.length, 'port'),
  },
  aggregator: {
    icon: IconSum,
    colour: '#8667e8',
    caption: ({ groupBy }) => (groupBy.length > 0 ? `by ${groupBy.join(', ')}` : 'all rows as one'),
  },
  sorter: {
    icon: IconSortAscending,
    colour: '#c0692b',
    caption: ({ keys, distinct }) =>
      [
        ...keys.map(({ port, descending }) => (descending ? `${port} ↓` : port)),
        ...(distinct ? ['distinct'] : []),
      ].join(', '),
  },
  rank: {
    icon: IconPodium,
    colour: '#c0692b',
    caption: ({ bottom, count, by }) => by && `${bottom ? 'bottom' : 'top'} ${count} by ${by}`,
  },
  normalizer: {
    icon: IconRowInsertBottom,
    colour: '#c0692b',
    caption: ({ fields }) =>
      fields.map(({ name, occurrences }) => `${name} × ${occurrences.length}`).join(', '),
  },
  sql: { icon: IconSql, colour: '#7d8497', caption: ({ query }) => query },
  sequence: {
    icon: IconNumber123,
    colour: '#7d8497',
    caption: ({ start, increment }) => `from ${start}, by ${increment}`,
  },
  updateStrategy: { icon: IconFlag, colour: '#d18413', caption: ({ expression }) => expression },
  target: { icon: IconDatabaseImport, colour: '#24a06a', caption: writeCaption },
  procedure: {
    icon: IconDatabaseCog,
    colour: '#7d8497',
    caption: (node) => node.procedure && `${node.when}: ${procedureLabel(node)}`,
  },
  unsupported: { icon: IconBan, colour: '#d6453d', caption: ({ what }) => what },
  mapplet: { icon: IconPuzzle, colour: '#5b6ee1', caption: ({ mapplet }) => mapplet },
  mappletInput: {
    icon: IconLogin2,
    colour: '#1790a6',
    caption: ({ ports }) => countOf(ports.length, 'port'),
  },
  mappletOutput: {
    icon: IconLogout,
    colour: '#24a06a',
    caption: ({ inputs }) => countOf(inputs.length, 'port'),
  },
};

export function captionOf(node: MappingNode): string {
  const look: NodeLook<MappingNode> = LOOKS[node.kind];
  return look.caption(node);
}
