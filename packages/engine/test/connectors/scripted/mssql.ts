import { Script } from './script.ts';
import { serveTds } from './tds.ts';

const QUERY = /\+ N'(.*)';\nEXECUTE (sys\.sp_describe|\(@query\))/s;

export async function scriptedMssql(given) {
  const tables = { ...given };
  const script = Object.assign(new Script(), { tables });
  const namedIn = (sql) => tables[/OBJECT_ID\(N'(?:"\w+"\.)?"(\w+)"/.exec(sql)?.[1]];
  const described = (query) =>
    script
      .columnsOf(query)
      .map(({ name, native = 'bigint' }) => [
        0,
        0,
        name,
        1,
        0,
        native,
        0,
        0,
        0,
        'Latin1_General_CI_AS',
      ]);
  script
    .on(/ROWCOUNT_BIG\(\)$/, () => [[script.loaded]])
    .on(/^SELECT SCHEMA_NAME\(\)$/, [['dbo']])
    .on(/@@TRANCOUNT|sp_getapplock|HAS_PERMS/, [[1]])
    .on(/SYSUTCDATETIME/, [['2025-03-04 05:06:07.1234567', 60]])
    .on(/LOWER\(o\.name\) = LOWER\(N'(\w+)'\)/, ([, name]) => (tables[name] ? [['dbo', name]] : []))
    .on(/FROM sys\.columns c/, (_, sql) => {
      const { columns, key, counted } = namedIn(sql);
      return Object.keys(columns).map((name) => [name, +(name !== key), +(name === counted), 0]);
    })
    .on(/is_primary_key/, (_, sql) => [['pk', 1, namedIn(sql).key]])
    .on(/identity_columns/, (_, sql) => [[namedIn(sql)?.counted ?? null]])
    .on(/@rowloom_idle$/, [[1, 0]]);
  script.unwrap = (sql) => {
    const [, quoted, action] = QUERY.exec(sql) ?? [];
    const query = quoted?.replaceAll("''", "'");
    return query && (action === '(@query)' ? script.replyTo(query) : described(query));
  };
  const url = `mssql://loader:secret@127.0.0.1:${await serveTds(script)}/dwh`;
  return { url, script };
}
