/** The values of each column, in the one spelling that `plain` gives. */
const VALUES = {
  big: ['9223372036854775807', '-9223372036854775808', '9007199254740993', '0'],
  fine: ['9999999999999999999999999999.9999999999', '-0.0000000001', '1.5', '100'],
  whole: ['99999999999999999999999999999999999999', '-18446744073709551617', '0', '10'],
  dbl: ['0.30000000000000004', '1.7976931348623157e+308', '2.2250738585072014e-308', '-1'],
  ok: ['1', '0', '1', '0'],
  dated: ['0001-01-01', '9999-12-31', '2024-02-29', '1969-12-31'],
  // In New York, the third does not exist and the fourth exists twice.
  timed: [
    '0001-01-01 00:00:00',
    '9999-12-31 23:59:59.999999',
    '2024-03-10 02:30:00.000001',
    '2024-11-03 01:30:00.5',
  ],
  zoned: [
    '0001-01-01 00:00:00',
    '9999-12-31 23:59:59.999999',
    '2024-03-10 04:30:00.000001',
    '1900-01-01 12:00:00',
  ],
  note: ['', 'NULL', '\\N\t"a", \'b\' ?\\', ' 🧵é\r\nz\n '],
  bytes: ['', '00ff5c4e0a0d22', '80', 'e282'],
};

const quoted = (text) => `'${text.replaceAll("'", "''")}'`;
const asIs = (value) => value;

const USUAL = {
  big: { type: 'BIGINT' },
  fine: { type: 'DECIMAL(38,10)' },
  whole: { type: 'DECIMAL(38,0)' },
  dbl: { type: 'DOUBLE PRECISION' },
  ok: { type: 'BOOLEAN' },
  dated: { type: 'DATE' },
  timed: { type: 'TIMESTAMP' },
  zoned: { type: 'TIMESTAMPTZ', literal: (time) => quoted(`${time}+00:00`) },
  note: { type: 'TEXT' },
  bytes: { type: 'BLOB', literal: (hex) => `X'${hex}'`, shown: (name) => `hex(${name})` },
};

const converted = (style) => (name) => `CONVERT(VARCHAR(60), ${name}, ${style})`;
const masked = (mask) => (name) => `TO_CHAR(${name}, '${mask}')`;
const ORACLE_TIME = 'YYYY-MM-DD HH24:MI:SS.FF6';

/** Where a database declares, takes or shows a column in another way than is usual. */
const OWN = {
  sqlite: {
    fine: { type: 'DECIMAL_TEXT(38,10)' },
    whole: { type: 'DECIMAL_TEXT(38,0)' },
    bytes: { shown: (name) => `CASE WHEN ${name} IS NOT NULL THEN hex(${name}) END` },
  },
  postgres: {
    bytes: {
      type: 'BYTEA',
      literal: (hex) => `'\\x${hex}'`,
      shown: (name) => `encode(${name}, 'hex')`,
    },
  },
  mysql: {
    ok: { type: 'BIT(1)', literal: asIs, shown: (name) => `${name} + 0` },
    zoned: { type: "DATETIME(6) COMMENT 'UTC'", literal: quoted },
  },
  duckdb: { bytes: { literal: (hex) => `unhex('${hex}')` } },
  mssql: {
    fine: { shown: converted(0) },
    whole: { shown: converted(0) },
    ok: { type: 'BIT' },
    timed: { shown: converted(121) },
    zoned: { type: 'DATETIMEOFFSET(6)', shown: converted(121) },
    note: { literal: (text) => `N${quoted(text)}` },
    bytes: { type: 'VARBINARY(MAX)', literal: (hex) => `0x${hex}`, shown: converted(2) },
  },
  oracle: {
    big: { shown: masked('TM9') },
    fine: { shown: masked('TM9') },
    whole: { shown: masked('TM9') },
    dbl: { type: 'BINARY_DOUBLE' },
    ok: { type: 'NUMBER(1)' },
    dated: { shown: masked('YYYY-MM-DD') },
    timed: { shown: masked(ORACLE_TIME) },
    zoned: {
      type: 'TIMESTAMP WITH TIME ZONE',
      literal: (time) => `FROM_TZ(CAST('${time}' AS TIMESTAMP), '+00:00')`,
      shown: masked(ORACLE_TIME),
    },
    bytes: { literal: (hex) => `HEXTORAW('${hex}')`, shown: (name) => `RAWTOHEX(${name})` },
  },
};

function columnsOf({ connector }) {
  return Object.keys(VALUES).map((name) => ({
    name,
    literal: quoted,
    shown: asIs,
    ...USUAL[name],
    ...OWN[connector][name],
  }));
}

/** Rows with an id, of which one is all NULL. Each turn moves the values on to another id. */
export function rowsAt(turn, kinds) {
  const lacksEmpty = kinds.some(({ connector }) => connector === 'oracle');
  return [0, 1, 2, 3, 4].map((id) => [
    String(id),
    ...Object.values(VALUES)
      .map((values) => values[(id + turn) % 5] ?? null)
      .map((value) => (value === '' && lacksEmpty ? null : value)),
  ]);
}

export function creating(kind, table) {
  const columns = columnsOf(kind).map(({ name, type }) => `"${name}" ${type}`);
  return `CREATE TABLE "${table}" ("id" INTEGER PRIMARY KEY, ${columns.join(', ')})`;
}

export function filling(kind, table, rows) {
  const columns = columnsOf(kind);
  const literal = (value, at) => (value === null ? 'NULL' : columns[at].literal(value));
  const tuples = rows.map(([id, ...values]) => `(${id}, ${values.map(literal)})`);
  return `DELETE FROM "${table}"; INSERT INTO "${table}" VALUES ${tuples}`;
}

const withoutZeros = (text) => text.replace(/(\.\d*?)0*$/, '$1').replace(/\.$/, '');
const plainNumber = (text) => withoutZeros(text).replace(/^(-?)\./, '$10.');
const plainTime = (text) => withoutZeros(text.replace(/ ?(?:Z|\+00(?::00)?)$/, ''));

const PLAIN = {
  fine: plainNumber,
  whole: plainNumber,
  dbl: (text) => String(Number(text)),
  ok: (text) => ({ t: '1', true: '1', f: '0', false: '0' })[text] ?? text,
  dated: (text) => text.replace(' 00:00:00', ''),
  timed: plainTime,
  zoned: plainTime,
  bytes: (text) => text.toLowerCase(),
};

/** What the driver finds in a table, whichever database it is in. */
export async function plain(kind, database, table) {
  const columns = columnsOf(kind);
  const list = columns.map(({ name, shown }) => shown(`"${name}"`));
  const rows = await database.rows(`SELECT "id", ${list} FROM "${table}" ORDER BY 1`);
  return rows.map(([id, ...values]) => [
    id,
    ...values.map((value, at) => value && (PLAIN[columns[at].name] ?? asIs)(value)),
  ]);
}
