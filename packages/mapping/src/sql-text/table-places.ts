const WORD = /^[\p{L}\p{N}_]$/u;
/** DuckDB reads `1FROM` as two words. */
const NUMBER = /^\d[\d_]*(?:E\d+)?/;
const BEFORE_NAMES =
  /^(?:FROM|JOIN|USING|INTO|UPDATE|TABLE|VIEW|INDEX|TRIGGER|TRUNCATE|DESCRIBE|SUMMARIZE|PIVOT|UNPIVOT|CALL)$/;
/** These come before just one name. SQLite reads `id IN 'orders'` as a query of that table. */
const BEFORE_A_NAME = /^(?:\.|IN|DESC|SHOW|ANALY[SZ]E|REINDEX|VACUUM|REFERENCES|USE)$/;
const BEFORE_VALUES =
  /^(?:SELECT|WHERE|VALUES|GROUP|HAVING|QUALIFY|ORDER|LIMIT|RETURNING|DEFAULT)$/;
/** Their FROM comes before a value. */
const FUNCTIONS_WITH_FROM = /^(?:EXTRACT|SUBSTRING|TRIM|OVERLAY)$/;
/** They stand for a table, and make it of values. */
const ROWS_OF_VALUES = /^(?:JSON_EACH|JSON_TREE|GENERATE_SERIES|RANGE|UNNEST)$/;

/** `on` is the condition of a join, and `set` the assignments of an update. */
type Clause = 'names' | 'values' | 'on' | 'set';

interface Level {
  clause: Clause;
  /** The word before its bracket. */
  readonly opener: string;
  /** Without one, ON comes before the table of an index or a trigger. */
  hasJoin?: boolean;
}

/** Follows the clauses of SQL, far enough to tell where a table or a column may be named. It errs towards names. */
export class TablePlaces {
  readonly #outer: Level[] = [];
  #level: Level = { clause: 'values', opener: '' };
  #word = '';
  /** Whether that word follows the dot of a qualified name, and not that of a number. */
  #isQualified = false;
  /** The last whole word or mark. */
  #last = '';
  /** A bracket after a table that is made or written has its columns, whatever that table is called. */
  #isWriting = false;

  get isAtName(): boolean {
    const { clause } = this.#level;
    const isAssigned = clause === 'set' && (this.#last === 'SET' || this.#last === ',');
    return clause === 'names' || isAssigned || BEFORE_A_NAME.test(this.#last);
  }

  /** Takes the next character of code. A text or a comment is a blank. */
  read(character: string): void {
    if (WORD.test(character)) {
      this.#word += character.toUpperCase();
      return;
    }
    // After a dot, even a keyword is a name.
    if (this.#word !== '') this.#takeWord(this.#isQualified ? '' : this.#word.replace(NUMBER, ''));
    this.#isQualified = character === '.' && !/^\d/.test(this.#word);
    this.#word = '';
    if (character.trim() !== '') this.#takeMark(character);
  }

  #takeWord(word: string): void {
    const level = this.#level;
    const isValueFrom =
      word === 'FROM' && (this.#last === 'DISTINCT' || FUNCTIONS_WITH_FROM.test(level.opener));
    if (BEFORE_NAMES.test(word) && !isValueFrom) level.clause = 'names';
    else if (BEFORE_VALUES.test(word)) level.clause = 'values';
    else if (word === 'SET') level.clause = 'set';
    else if (word === 'ON' && level.hasJoin) level.clause = 'on';
    if (BEFORE_NAMES.test(word))
      this.#isWriting = ['INTO', 'TABLE', 'VIEW', 'INDEX'].includes(word);
    level.hasJoin ||= word === 'JOIN' || word === 'USING';
    this.#last = word;
  }

  #takeMark(mark: string): void {
    const level = this.#level;
    if (mark === '(') {
      this.#outer.push(level);
      const hasValues =
        this.#last === 'IN' || (ROWS_OF_VALUES.test(this.#last) && !this.#isWriting);
      this.#level = {
        clause: this.isAtName && !hasValues ? 'names' : 'values',
        opener: this.#last,
      };
    } else if (mark === ')') this.#level = this.#outer.pop() ?? level;
    else if (mark === ',' && level.clause === 'on') level.clause = 'names';
    else if (mark === ';') this.#level = { clause: 'values', opener: '' };
    this.#last = mark;
  }
}
