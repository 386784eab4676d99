import oracledb from 'oracledb';
import { onTestFinished, vi } from 'vitest';
import { Script } from './script.ts';

function sizesOf(native = 'NUMBER(19,0)') {
  const [, name, size, scale] = /^(.*?)(?:\((\d+)(?:,(\d+))?\))?$/.exec(native);
  return { name, size: size ? Number(size) : null, scale: scale ? Number(scale) : null };
}

/** The part of the driver's connection that Rowloom uses. */
function connectionTo(script) {
  const answer = (sql) => {
    const rows = script.answer(sql);
    if (rows instanceof Error) throw rows;
    return rows;
  };
  return {
    async getStatementInfo(sql) {
      const metaData = script.columnsOf(sql).map(({ name, native }) => {
        const { name: dbTypeName, size, scale } = sizesOf(native);
        return { name, dbTypeName, byteSize: size, precision: size, scale };
      });
      return { metaData };
    },
    async execute(sql) {
      const rows = [...answer(sql)];
      const resultSet = { getRows: async (most) => rows.splice(0, most), close: async () => {} };
      return { resultSet, rowsAffected: script.loaded, outBinds: { changed: 1, idle: 0 } };
    },
    async executeMany(sql, rows, { bindDefs }) {
      answer(sql);
      const types = bindDefs.map(({ type, maxSize }) => `${type.columnTypeName}(${maxSize})`);
      script.note([types, ...rows].map((row) => `-- ${JSON.stringify(row)}`).join('\n'));
      script.loaded = rows.length;
      return { rowsAffected: rows.length };
    },
    close: async () => {},
  };
}

/** Oracle's protocol is not published, so here the driver's connection is what stands in. */
export async function scriptedOracle(given) {
  const tables = { ...given };
  const script = Object.assign(new Script(), { tables });
  const namedIn = (sql) => tables[/table_name = '(\w+)'/.exec(sql)[1]];
  script
    .on(/NLS_CHARACTERSET/, [['AL32UTF8']])
    .on(/SYS_EXTRACT_UTC/, [['2025-03-04 05:06:07.123456', '60']])
    .on(/UPPER\(object_name\) = UPPER\('(\w+)'\)/, ([, name]) =>
      tables[name] ? [[null, name]] : [],
    )
    .on(/FROM all_tab_cols/, (_, sql) => {
      const { columns, key, counted } = namedIn(sql);
      return Object.entries(columns).map(([column, native]) => {
        const { name, size, scale } = sizesOf(native);
        const type = name === 'TIMESTAMP' ? native : name;
        return [
          column,
          type,
          size,
          size,
          scale,
          column === key ? 'N' : 'Y',
          +(column === counted),
          0,
        ];
      });
    })
    .on(/CREATE TABLE .* CONSTRAINT "(\w+)"/, ([, mark]) => {
      script.on(/constraint_name LIKE/, [[mark]]);
      return [];
    })
    .on(/^SELECT 'key '/, (_, sql) => [['pk', 1, namedIn(sql).key, 1]]);
  script.unwrap = (sql) => {
    const [, query] = /^SELECT .*(?:TO_CHAR|SERIALIZE)\(.* FROM \((SELECT.*)\)$/s.exec(sql) ?? [];
    return query && script.replyTo(query);
  };
  const connecting = vi.spyOn(oracledb, 'getConnection').mockImplementation(async (settings) => {
    script.settings = settings;
    if (script.refusal) throw script.refusal;
    return connectionTo(script);
  });
  onTestFinished(() => connecting.mockRestore());
  return { url: 'oracle://loader:secret@127.0.0.1:1521/dwh', script };
}
