import {
  DEFAULT_GROUP,
  type KindName,
  type MappingNode,
  NEW_LOOKUP_ROW,
  type NodeOf,
  type TracedCondition,
  tableLabel,
} from '@rowloom/mapping';
import { countOf } from '@rowloom/values';
import { showValue } from '../bad-rows.ts';
import type { Sighting } from './sightings.ts';

/** What a node was given of the row, and what it passed on. */
export interface Passage {
  readonly arrived: readonly Sighting[];
  readonly left: readonly Sighting[];
  isWired(group: string): boolean;
}

export interface Telling {
  readonly summary: string;
  readonly conditions?: readonly TracedCondition[];
}

interface Teller<Node> {
  tell(node: Node, passage: Passage): Telling;
}

function sizeOf(sightings: readonly Sighting[]): number {
  return sightings.reduce((sum, { count }) => sum + count, 0);
}

function either(passed: string, dropped: string): Teller<unknown> {
  return { tell: (_, { left }) => ({ summary: left.length > 0 ? passed : dropped }) };
}

const PASSES = either('It passes.', 'It goes no further.');

const TELLERS: { readonly [Kind in KindName]: Teller<NodeOf<Kind>> } = {
  source: {
    tell: (node, { left }) => ({
      summary: `${sizeOf(left) > 1 ? `It is made of ${countOf(sizeOf(left), 'row')}` : 'It is read'} from ${node.sql === undefined ? tableLabel(node) : 'the query'}.`,
    }),
  },
  lookup: {
    tell(node, { left: [row], left }) {
      const read = node.sql === undefined ? tableLabel(node) : 'the query';
      const table = node.dynamic ? `${read} or of this run so far` : read;
      const isAdded = node.dynamic !== undefined && row?.values.get(NEW_LOOKUP_ROW) === '1';
      const holds = row !== undefined && !row.isMiss && !isAdded;
      const matches =
        node.onMultiple === 'all' && sizeOf(left) > 1
          ? `${sizeOf(left)} rows of ${table} match`
          : `A row of ${table} matches`;
      return {
        summary: holds
          ? `${matches}.`
          : `No row of ${table} matches${isAdded ? ', so it is added to the cache' : ''}.`,
        conditions: node.conditions.map(({ column, operator, input }) => ({
          text: `${column} ${operator} ${input}, which is ${showValue(row?.values.get(input) ?? null)}`,
          holds,
        })),
      };
    },
  },
  expression: either('Its ports are computed.', 'It goes no further.'),
  filter: {
    tell: ({ condition: text }, { left }) => ({
      summary:
        left.length > 0
          ? 'The condition holds.'
          : 'It is dropped, because the condition does not hold.',
      conditions: [{ text, holds: left.length > 0 }],
    }),
  },
  router: {
    tell({ groups }, { left, isWired }) {
      const names = left.map(({ group }) => group);
      const where = names.includes(DEFAULT_GROUP)
        ? `No condition holds, so it goes to ${names.join(' and ')}`
        : `It goes to ${names.join(' and ')}`;
      return {
        summary: `${where}${names.some(isWired) ? '' : ', which is wired to nothing'}.`,
        conditions: groups.map(({ name, condition }) => ({
          group: name,
          text: condition,
          holds: names.includes(name),
        })),
      };
    },
  },
  joiner: {
    tell: ({ conditions }, { left }) => ({
      summary:
        left.length > 0
          ? `It makes ${countOf(sizeOf(left), 'joined row')}.`
          : 'It is dropped, because it has no partner.',
      conditions:
        left.length > 0
          ? []
          : conditions.map(({ master, detail }) => ({
              text: `${master} = ${detail}`,
              holds: false,
            })),
    }),
  },
  union: PASSES,
  aggregator: {
    tell: ({ groupBy }, { left: [row] }) => {
      const key = groupBy.map((port) => `${port} = ${showValue(row?.values.get(port) ?? null)}`);
      return {
        summary: `It counts toward ${key.length > 0 ? `the group ${key.join(', ')}` : 'the one row of all'}.`,
      };
    },
  },
  sorter: either('It is sorted.', 'It is dropped, because an earlier row is just like it.'),
  rank: either(
    'It is among the ranked rows.',
    'It is dropped, because it is not among the ranked rows.',
  ),
  normalizer: { tell: (_, { left }) => ({ summary: `It makes ${countOf(sizeOf(left), 'row')}.` }) },
  sql: either(
    'The query gives it.',
    'The query makes rows of its own, into which a row cannot be followed.',
  ),
  sequence: PASSES,
  updateStrategy: {
    tell: ({ expression: text }, { left: [row] }) => ({
      summary: row
        ? `It is flagged to ${row.flags.join(' and to ')}.`
        : 'It is flagged to reject, and is dropped here.',
      conditions: [{ text, holds: true }],
    }),
  },
  target: {
    tell(node, { left: [row] }) {
      const verbs = {
        insert: 'is inserted into',
        update: 'updates',
        delete: 'is deleted from',
        reject: 'is rejected, and not written to',
      };
      const flags = row?.flags ?? ['reject'];
      return { summary: flags.map((flag) => `It ${verbs[flag]} ${tableLabel(node)}.`).join(' ') };
    },
  },
  procedure: PASSES,
  mapplet: either('It leaves the mapplet.', 'It does not leave the mapplet.'),
  mappletInput: PASSES,
  mappletOutput: PASSES,
  unsupported: PASSES,
};

export function tell(node: MappingNode, passage: Passage): Telling {
  const teller: Teller<MappingNode> = TELLERS[node.kind];
  return teller.tell(node, passage);
}
