import { DATABASES, POSTGRES, SQLITE } from '@rowloom/testing';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { namingMentions, resolveParameters, spliceSql, statementsOf } from '../src/index.ts';

const SEEDED = { seed: 4, numRuns: 150 };
const MARKS = ["'", '"', '`', '\\', '--', '/*', '*/', ';', '\n', '[', ']', '$', '$$', '$$V', ')'];
const awkward = fc.string({
  unit: fc.constantFrom(...MARKS, ' ', 'é', 'E', '||1||'),
  maxLength: 8,
});

function spliced(sql, value, type = 'string') {
  const parameters = [{ name: 'V', value }];
  const layers = [{ origin: 'a test', from: type === 'fragment' ? 'project' : 'data', parameters }];
  return spliceSql(sql, resolveParameters({ declared: [{ name: 'V', type }], layers }));
}

async function open(kind) {
  const database = await kind.open();
  onTestFinished(() => database.close());
  return database;
}

/** Each query is to give the value with an x before it. */
const PLACES = {
  both: [
    "SELECT 'x' || $$V",
    "SELECT 'x$$V'",
    "SELECT 'x' || '$${V}' -- it's $$V",
    "SELECT /* don't */ 'x' || @DAC_$$v",
    `SELECT 'x' || $$V AS "it's"`,
    "SELECT substr('''x$$V', 2)",
  ],
  SQLite: ["SELECT 'x' || $$V FROM (SELECT 1 AS [it's]) WHERE [it's] = 1 AND $$V = '$$V'"],
  PostgreSQL: [
    "SELECT E'\\x78$$V'",
    "SELECT E'x'\n  '$$V'",
    "SELECT E'x' -- goes on\n$$V",
    "SELECT (ARRAY['x$$V'])[1]",
    "SELECT (ARRAY [['a]', 'x' || $$V]])[1][2]",
    "SELECT substr($q$'x$q$, 2) || $$V",
    "SELECT /* a /* it's */ nested */ 'x' || $$V",
  ],
};

for (const kind of DATABASES) {
  describe.skipIf(!kind.available)(`a value in SQL on ${kind.name}`, () => {
    test('stays that value, whatever marks it has and wherever it stands', async () => {
      const database = await open(kind);
      const property = fc.asyncProperty(awkward, async (value) => {
        for (const sql of [...PLACES.both, ...PLACES[kind.name]]) {
          const statements = statementsOf(spliced(sql, value));
          expect(statements).toHaveLength(1);
          expect([sql, await database.rows(statements[0])]).toEqual([sql, [[`x${value}`]]]);
        }
      });
      await fc.assert(property, SEEDED);
    });
  });
}

test.each([
  ['5 -$$V', '-3', 'integer', '5 -(-3)'],
  ['a = $$V', null, 'string', 'a = NULL'],
  ["a = '$$V'", null, 'string', "a = ''"],
  ['a = $$V', 'yes', 'boolean', 'a = TRUE'],
  ['a > $$V', '1/31/2024 8:00', 'timestamp', "a > '2024-01-31 08:00:00'"],
  ['FROM $$V', 'sales.order lines', 'name', 'FROM sales."order lines"'],
  ['FROM $$V', 'a--b', 'name', 'FROM "a--b"'],
  ['FROM $${V}_old', 'emp', 'name', 'FROM emp_old'],
  ['SELECT [$$V] FROM t', 'unit price', 'name', 'SELECT [unit price] FROM t'],
  ['SELECT "$$V"', 'a"b', 'string', 'SELECT "a""b"'],
  ['SELECT e$$V', '\\', 'string', "SELECT e '\\'"],
  ['SELECT $$V$$V', 'a', 'string', "SELECT 'a' 'a'"],
  ['WHERE $$V', "a = 'b'", 'fragment', "WHERE a = 'b'"],
  ['DO $$BEGIN PERFORM $$V; END $$', "it's", 'string', "DO $$BEGIN PERFORM 'it''s'; END $$"],
])('%s with %j as %s is %s', (sql, value, type, result) =>
  expect(spliced(sql, value, type)).toBe(result),
);

test.each([
  ['DO $b$ BEGIN PERFORM $$V; END $b$', '$b$', 'The value of $$V has a $, which cannot be kept'],
  ['SELECT [$$V]', 'a], [b', 'The value of $$V has a ], which cannot be kept'],
  ['SELECT $$VV', 'a', 'No parameter $$VV is declared here.'],
])('%s with %j is refused', (sql, value, message) =>
  expect(() => spliced(sql, value)).toThrow(message),
);

test('a script is cut only between its statements, so that each runs on SQLite', async () => {
  const statements = statementsOf(`-- first; the tables
    CREATE TABLE t ([a;b] TEXT); CREATE TABLE log (note TEXT);;
    CREATE TRIGGER noted AFTER INSERT ON t BEGIN
      INSERT INTO log SELECT CASE WHEN 1 THEN 'commit;' END;
      INSERT INTO log VALUES (new.[a;b]);
    END;
    /* ; */ INSERT INTO t VALUES ('it''s; late') -- no semicolon`);
  expect(statements).toHaveLength(4);
  const database = await open(SQLITE);
  for (const statement of statements) await database.exec(statement);
  expect(await database.rows('SELECT * FROM log')).toEqual([['commit;'], ["it's; late"]]);
});

describe.skipIf(!POSTGRES.available)('a script on PostgreSQL', () => {
  test('keeps the bodies of its functions whole', async () => {
    const statements = statementsOf(`
      CREATE FUNCTION one() RETURNS int LANGUAGE plpgsql AS $$ BEGIN RETURN 1; END $$;
      CREATE FUNCTION two() RETURNS int LANGUAGE sql BEGIN ATOMIC SELECT 1; SELECT 2; END;
      SELECT one() + two(), (ARRAY[']', ';'])[2], E'\\';'`);
    expect(statements).toHaveLength(3);
    const database = await open(POSTGRES);
    for (const statement of statements.slice(0, 2)) await database.exec(statement);
    expect(await database.rows(statements[2])).toEqual([['3', ';', "';"]]);
  });
});

test.each([
  ['DELETE FROM t; /* done */ commit', 'COMMIT is not allowed here.'],
  ['BEGIN; DELETE FROM t', 'BEGIN is not allowed here.'],
  ["SELECT ARRAY[']']; END; SELECT ARRAY[']']", 'END is not allowed here.'],
  ["SELECT 'a", 'A quote or a comment in this SQL is not closed.'],
  ['SELECT 1 /* a', 'A quote or a comment in this SQL is not closed.'],
])('the script %s is refused', (script, message) =>
  expect(() => statementsOf(script)).toThrow(message),
);

test("SQLite's block comments do not nest", () => {
  expect(statementsOf('SELECT 1 /* a /* b */; SELECT 2 /* */', 'sqlite')).toHaveLength(2);
});

test('any text is spliced and cut, or refused with a reason', () => {
  const words = [...MARKS, ' ', 'e', 'ARRAY', '$a$', '&V', 'CREATE TRIGGER BEGIN ', 'END', '😀'];
  const text = fc.string({ unit: fc.constantFrom(...words), maxLength: 14 });
  const reasons = ['unsafe-value', 'unknown-parameter', 'unclosed-sql', 'ends-transaction'];
  const property = fc.property(text, awkward, (sql, value) => {
    try {
      const whole = spliced(sql, value);
      if (!/\$\$V/.test(sql)) expect(whole).toBe(sql);
      for (const statement of statementsOf(whole)) expect(whole).toContain(statement);
    } catch (error) {
      expect(reasons, error.message).toContain(error.code);
    }
  });
  fc.assert(property, { ...SEEDED, numRuns: 3000 });
});

describe('the marks of other databases', () => {
  const parameters = [{ name: 'V', value: "a\\'" }];
  const layers = [{ origin: 'a test', from: 'data', parameters }];
  const given = resolveParameters({ declared: [{ name: 'V', type: 'string' }], layers });

  test.each([
    ['mysql', "SELECT 'it\\'s $$V' # it's $$V", "SELECT 'it\\'s a\\\\''' # it's $$V"],
    ['mysql', 'SELECT 1--$$V', "SELECT 1--'a\\\\'''"],
    ['mssql', "SELECT [a]]'b], $$V", "SELECT [a]]'b], N'a\\'''"],
    ['oracle', "SELECT q'[it's]' || $$V", "SELECT q'[it's]' || 'a\\'''"],
    ['oracle', "SELECT /* /* it's */ $$V", "SELECT /* /* it's */ 'a\\'''"],
  ])('keep a value text in %s: %s', (kind, written, sent) =>
    expect(spliceSql(written, given, kind)).toBe(sent),
  );

  test.each([
    ['mysql', "DO '\\';'; # ;\nDO 2", 2],
    ['mssql', 'SELECT [a;]]b]; /* /* ; */ ; */ SELECT 2', 1],
    ['oracle', "DELETE FROM t WHERE a = q'{';}'; DELETE FROM u", 2],
    ['oracle', 'BEGIN a; b; END;\n/', 1],
  ])('part statements in %s: %s', (kind, script, count) =>
    expect(statementsOf(script, kind)).toHaveLength(count),
  );
});

test.each([
  ['postgres', 'SELECT $$V FROM "x_$$NAME" WHERE a = \'$$V\' -- "$$V"'],
  ['postgres', 'DELETE FROM sales_$$YEAR WHERE n > $$N'],
  ['postgres', 'SELECT t$${YEAR}_a, tags[$$N] FROM rows_of($$V)'],
  ['postgres', "DO $x$ BEGIN EXECUTE 'DELETE FROM ' || $$NAME; END $x$"],
  ['postgres', "COPY t TO '/data/$$NAME'"],
  ['postgres', "/* execute */ SELECT 'execute', $$V FROM $$CODE"],
  ['mysql', 'DELETE FROM `$$NAME` WHERE a = $$V'],
  ['mysql', "SET @s = 'DELETE FROM $$NAME'; PREPARE p FROM @s"],
  ['mssql', 'DELETE FROM dbo.[$$NAME]; EXEC tidy $$V; EXEC @code = tidy $$V'],
  ['mssql', "EXEC ('DELETE FROM $$NAME')"],
  ['oracle', 'SELECT q\'[$$V]\' FROM "$$NAME"'],
  ['oracle', "BEGIN EXECUTE IMMEDIATE 'TRUNCATE TABLE $$NAME'; END;"],
  ['sqlite', 'DELETE FROM $$NAME WHERE a IN ($$V, $$V) AND b IS DISTINCT FROM $$V'],
  ['sqlite', "SELECT $$V FROM (SELECT $$V) a JOIN b ON x = $$V, '$$NAME'"],
  [
    'sqlite',
    'SELECT 1. FROM $$NAME a WHERE a.view = $$V AND b IN (SELECT value FROM json_each($$V))',
  ],
  ...['1.', '1', '1.5', '1e3'].map((number) => ['duckdb', `SELECT ${number}FROM $$NAME`]),
  ['duckdb', 'SELECT a FROM t ORDER BY a DESC, b = $$V; DESC $$NAME'],
  ['duckdb', "SELECT $$V; SHOW '$$NAME'"],
  ['sqlite', 'SELECT show = $$V; ANALYZE $$NAME'],
  ['sqlite', 'CREATE TABLE t (a DEFAULT $$V REFERENCES $$NAME)'],
  ['sqlite', 'CREATE TABLE range ($$NAME int)'],
  ['sqlite', 'INSERT INTO range ($$NAME) SELECT value FROM json_each($$V)'],
  ['sqlite', 'SELECT 1 WHERE id IN $$NAME'],
  ['sqlite', 'UPDATE t SET a = $$V, b = max(1, $$V), $$NAME = 1'],
  ['sqlite', 'INSERT INTO [$$NAME] (a) VALUES ($$V); SELECT $$V'],
  ['duckdb', "SELECT extract(year FROM $$V) FROM read_csv('$$NAME.csv'), range($$N)"],
])('in %s, only one parameter is a name in %s', (kind, sql) => {
  const declared = [
    ...['V', 'NAME'].map((name) => ({ name, type: 'string', value: 'a' })),
    ...['N', 'YEAR'].map((name) => ({ name, type: 'integer', value: '1' })),
    { name: 'CODE', type: 'fragment', value: '"$$NAME"' },
  ];
  expect(namingMentions(sql, resolveParameters({ declared, layers: [] }), kind)).toEqual([
    expect.stringMatching(/NAME|YEAR/),
  ]);
});
