import {
  addNode,
  connect,
  emptyMapping,
  type Mapping,
  setLink,
} from '../../packages/mapping/src/index.ts';

/** A table `src` and what loads it. `i` numbers the rows, and `changed` is 1 in those that the second day changes. */
export interface Shape {
  /** As a share of the benchmark's rows. */
  readonly size?: number;
  readonly key?: Record<string, string>;
  readonly columns?: Record<string, string>;
  /** A condition on `i`. */
  readonly changes?: string;
  /** Changes the mapping that the template writes. */
  edit?(mapping: Mapping): void;
}

const several = <T>(count: number, one: (at: number) => T): T[] =>
  Array.from({ length: count }, (_, at) => one(at));

export const USUAL = {
  size: 1,
  key: { id: 'i::bigint' },
  columns: {
    name: "'Name ' || i",
    city: "'City ' || (i + changed) % 1000",
    amount: '(i % 10000 / 100.0)::numeric(9,2)',
    day: "DATE '2000-01-01' + i % 9000",
  },
  changes: 'i % 10 = 0',
};

/** As a PowerCenter user builds it: the last of all versions, and a comparison of checksums. Nothing checks the history. */
function asByHand({ nodes }: Mapping): void {
  const checksum = (prefix: string): string =>
    `MD5(${prefix}name || '|' || ${prefix}city || '|' || TO_CHAR(${prefix}amount) || '|' || TO_CHAR(${prefix}day, 'YYYYMMDD'))`;
  for (const node of nodes) {
    if (node.kind === 'lookup') Object.assign(node, { filter: undefined, onMultiple: 'last' });
    if (node.kind === 'target') node.history = undefined;
    for (const output of node.kind === 'expression' ? node.outputs : [])
      if (output.name === 'is_changed')
        output.expression = `IIF(NOT ISNULL(lkp_sk) AND ${checksum('')} != ${checksum('lkp_')}, 1, 0)`;
  }
}

/** Each is loaded as a type 2 dimension. */
export const DIMENSIONS: Record<string, Shape> = {
  '200 columns': {
    size: 0.05,
    columns: Object.fromEntries(
      several(200, (at) => [
        `c${at}`,
        at % 2 ? `'v' || (i * ${at} + changed) % 997` : `i * ${at} % 1000`,
      ]),
    ),
  },
  'long text': {
    size: 0.05,
    columns: {
      body: '(SELECT string_agg(md5((i * 60 + n + changed)::text), chr(32)) FROM generate_series(1, 60) n)',
    },
  },
  'text key': { key: { id: 'md5(i::text)' } },
  'composite key': { key: { shop: 'i % 500', item: "'item ' || i / 500" } },
  'skewed key': {
    key: {
      tenant: 'CASE WHEN i % 20 > 0 THEN 0 ELSE i END',
      id: 'CASE WHEN i % 20 > 0 THEN i ELSE 0 END',
    },
  },
  'hand-built': { edit: asByHand },
  'no change': { changes: 'false' },
  'everything changed': { changes: 'true' },
};

/** The reference load, for any columns. */
export function dimensionByHand(key: string[], columns: string[]): string {
  const of = (table: string, names: string[]): string =>
    names.map((name) => `${table}.${name}`).join();
  return `BEGIN;
    CREATE TEMP TABLE delta ON COMMIT DROP AS SELECT s.*, d.sk AS old_sk
    FROM src s LEFT JOIN dim d ON (${of('d', key)}) = (${of('s', key)}) AND d.valid_to IS NULL
    WHERE d.sk IS NULL OR (${of('s', columns)}) IS DISTINCT FROM (${of('d', columns)});
    ANALYZE delta;
    UPDATE dim SET valid_to = localtimestamp FROM delta WHERE sk = old_sk;
    INSERT INTO dim SELECT (SELECT coalesce(max(sk), 0) FROM dim) + row_number() OVER (), ${[...key, ...columns]}, localtimestamp FROM delta;
    COMMIT`;
}

/** A mapping from `src` into an empty table `fact`, and the query that gives the same rows. */
export interface Flow {
  readonly mapping: Mapping;
  readonly query: string;
}

const column = (name: string) => ({ name, type: 'bigint' });

function flowOf(
  count: number,
  step: (add, at: number, before: string) => void,
  outputs: Record<string, string>,
): Mapping {
  const mapping = emptyMapping();
  const add = (kind, name: string, settings: object) =>
    Object.assign(addNode(mapping, kind, { x: 0, y: 0 }), settings, { name });
  add('source', 'n', { connection: 'source', table: 'src', columns: [column('id')] });
  for (let at = 0; at < count; at++)
    step(Object.assign(add, { mapping }), at, at === 0 ? 'n' : `n${at - 1}`);
  add('target', 'tgt', {
    connection: 'warehouse',
    table: 'fact',
    columns: Object.keys(outputs).map(column),
  });
  for (const [port, from] of Object.entries(outputs)) {
    const [node, own] = from.split('.');
    setLink(mapping, { node, group: '', port: own }, { node: 'tgt', group: '', port });
  }
  return mapping;
}

export const [LOOKUPS, CODES] = [10, 50_000];

export const FLOWS: Record<string, Flow> = {
  'ten lookups': {
    mapping: flowOf(
      LOOKUPS,
      (add, at) => {
        add('expression', `e${at}`, {
          outputs: [{ name: 'code', expression: `MOD(id * ${at + 2}, ${CODES})` }],
        });
        connect(add.mapping, { node: 'n', group: '' }, `e${at}`);
        const conditions = [{ column: 'k', operator: '=', input: 'code' }];
        add('lookup', `n${at}`, {
          connection: 'source',
          table: `codes${at}`,
          columns: ['k', 'v'].map(column),
          conditions,
        });
        connect(add.mapping, { node: `e${at}`, group: '' }, `n${at}`);
      },
      Object.fromEntries([['id', 'n.id'], ...several(LOOKUPS, (at) => [`v${at}`, `n${at}.v`])]),
    ),
    query: `SELECT id, ${several(LOOKUPS, (at) => `c${at}.v AS v${at}`)} FROM src
      ${several(LOOKUPS, (at) => `LEFT JOIN codes${at} c${at} ON c${at}.k = id * ${at + 2} % ${CODES}`).join(' ')}`,
  },
  'a chain of 50 nodes': {
    mapping: flowOf(
      50,
      (add, at, before) => {
        const expression = `MOD(${at === 0 ? 'id' : `v${at - 1}`} * 31 + ${at}, 1000003)`;
        add('expression', `n${at}`, { outputs: [{ ...column(`v${at}`), expression }] });
        connect(add.mapping, { node: before, group: '' }, `n${at}`);
      },
      { id: 'n49.id', v: 'n49.v49' },
    ),
    query: `SELECT id, ${several(50, (at) => at).reduce((value, at) => `((${value} * 31 + ${at}) % 1000003)`, 'id')} AS v FROM src`,
  },
};
