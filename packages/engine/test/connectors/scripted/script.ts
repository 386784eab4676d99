/**
 * What a server that cannot be had is taken to answer, and a record of what it is sent. It shows
 * which statements Rowloom generates, and not that a real server takes them.
 */
export class Script {
  sent = [];
  /** Each has its `columns` with their native types, its `key` and its `rows`. */
  tables = {};
  /** The number of rows in the latest bulk load, which each statement then changes. */
  loaded = 0;
  #rules = [];

  /** Later rules come first. An answer is rows, an error, 'hang up', or a function that gives one of these. */
  on(pattern, answer) {
    this.#rules.unshift([pattern, answer]);
    return this;
  }

  once(pattern, answer) {
    return this.on(pattern, () => {
      this.#rules = this.#rules.filter(([one]) => one !== pattern);
      return answer;
    });
  }

  note(text) {
    this.sent.push(text);
  }

  answer(sql) {
    this.note(sql);
    this.#learnTable(sql);
    return this.unwrap(sql) ?? this.replyTo(sql);
  }

  /** Answers a statement that carries a query. */
  unwrap = () => undefined;

  replyTo(sql) {
    const [pattern, answer] = this.#rules.find(([one]) => one.test(sql)) ?? [];
    if (!pattern) return this.rowsOf(sql);
    return typeof answer === 'function' ? answer(pattern.exec(sql), sql) : answer;
  }

  /** A column has the type of its namesake, in the first table that the query names if that has one. */
  columnsOf(query) {
    const inner = /^SELECT \*\s+FROM \((.*)\)/s.exec(query)?.[1];
    if (inner) return this.columnsOf(inner);
    const { columns = {} } = this.#firstTableOf(query);
    const known = Object.assign(
      {},
      ...Object.values(this.tables).map((one) => one.columns),
      columns,
    );
    const [, list] =
      /^\s*SELECT\s+(?:DISTINCT )?(.*?)(?:\s(?:FROM|INTO)\s|$)/s.exec(flat(query)) ?? [];
    return (list?.split(',') ?? []).flatMap((item) => {
      if (item.endsWith('*'))
        return Object.entries(columns).map(([name, native]) => ({ name, native }));
      const [, quoted, plain] = /(?:"([^"]+)"|(\w*))\s*$/.exec(item);
      return { name: quoted ?? plain, native: known[/"([^"]+)"/.exec(item)?.[1]] };
    });
  }

  /** All the rows of a table that a query reads alone, whatever its condition. */
  rowsOf(query) {
    if (!/^SELECT\s+"[^()]*?FROM (?!.*STAGED)/s.test(query)) return [];
    const { columns = {}, rows = [] } = this.#firstTableOf(query);
    const places = this.columnsOf(query).map(({ name }) => Object.keys(columns).indexOf(name));
    return rows.map((row) => places.map((at) => (at < 0 ? '0' : row[at])));
  }

  #firstTableOf(query) {
    return this.tables[/FROM (?:"\w+"\.)?"([^"]+)"/.exec(query)?.[1]] ?? {};
  }

  #learnTable(sql) {
    const [, made, definition] = /CREATE TABLE (?:"\w+"\.)?"(\w+)" \((.*)/.exec(sql) ?? [];
    const declared = [...(definition ?? '').matchAll(/"([^"]+)" (\w+(?:\(.+?\))?)/g)];
    if (made)
      this.tables[made] = { columns: Object.fromEntries(declared.map((one) => one.slice(1))) };
    const [, staged] = /(?:INTO|TABLE) "(#?ROWLOOM_STAGED\w+)" (?:FROM|ON COMMIT)/.exec(sql) ?? [];
    const copied = staged ? this.columnsOf(sql.slice(sql.indexOf('SELECT'))) : [];
    if (staged) this.tables[staged] = { columns: Object.fromEntries(copied.map(Object.values)) };
  }

  /** Each statement once. Plain reads come first and sorted, since they are sent side by side. */
  transcript({ withCatalogue = false } = {}) {
    const all = [...new Set(this.sent.map(steady))].filter(
      (sql) => withCatalogue || !CATALOGUE.test(sql),
    );
    const reads = all.filter((sql) => PLAIN_READ.test(sql)).sort();
    return `${[...reads, ...all.filter((sql) => !reads.includes(sql))].join('\n\n')}\n`;
  }
}

const CATALOGUE = /\bsys\.(?!sp_getapplock|identity)|\ball_[a-z]|^set |^ALTER SESSION SET/;
const PLAIN_READ = /^(?:SELECT|DECLARE @query)(?!.*(?:STAGED|#|@@))/s;

/** Without what differs from run to run. */
function steady(sql) {
  return sql
    .trim()
    .replace(/\n\s+/g, '\n  ')
    .replace(/(?<=STAGED_)[\dA-F]{12}_/g, '')
    .replace(/'\{"value".*\}'/, "'<state>'");
}

/** Without what is in brackets. */
function flat(sql) {
  const flatter = sql.replace(/\([^()]*\)/g, '');
  return flatter === sql ? sql : flat(flatter);
}

export function failure(message, traits) {
  return Object.assign(new Error(message), traits);
}
