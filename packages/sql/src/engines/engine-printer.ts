import { type DataType, formatType, present, type TypeKind } from '@rowloom/values';
import * as sql from '../build.ts';
import { type Bindings, Printer } from '../print.ts';
import type { From, Query } from '../query.ts';
import { quoteName, quoteText } from '../quote.ts';
import { isAtom, type Scalar } from '../scalar.ts';
import type { EngineDialect, Operand } from './engine-dialect.ts';
import { kindOf } from './kinds.ts';

type Call = Extract<Scalar, { kind: 'call' }>;

/** What a printer has to know of the plan whose queries it prints. */
export interface PlanNames {
  kindOf(column: string): TypeKind;
  /** SQL for the rows of a relation that the engine has stored. */
  stored(relation: string): string | undefined;
}

/** Some value of each kind, which stands in for NULL in the key of a join. */
const STAND_INS: Partial<Record<TypeKind, string>> = {
  string: "''",
  boolean: 'false',
  date: "DATE '2000-01-01'",
  timestamp: "TIMESTAMP '2000-01-01 00:00:00'",
};
/** Text in quotes is passed over, since a user's may look like a place. */
const PLACES = /'[^']*'|\$(\d|\*|over)/g;

/** Prints the queries of a plan for an engine other than the embedded one. */
export class EnginePrinter extends Printer {
  readonly #engine: EngineDialect;
  readonly #names: PlanNames;
  #isShown = false;

  constructor(engine: EngineDialect, names: PlanNames, bindings?: Pick<Bindings, 'get'>) {
    super({ ...engine, functions: {}, tryCast: undefined }, bindings);
    this.#engine = engine;
    this.#names = names;
  }

  override scalar(scalar: Scalar): string {
    switch (scalar.kind) {
      case 'cast':
      case 'tryCast':
        return this.#cast(scalar.kind, scalar.operand, scalar.type);
      case 'call':
        return this.#call(scalar, '');
      case 'over':
        return scalar.call.kind === 'call'
          ? this.#call(scalar.call, ` OVER (${this.window(scalar.window)})`)
          : super.scalar(scalar);
      case 'literal':
        return scalar.text?.includes('\0')
          ? this.refuse('the character U+0000')
          : super.scalar(scalar);
      default:
        return super.scalar(scalar);
    }
  }

  /** A text with a type of its own would be converted again for each row. */
  protected override spelling(text: string): string {
    return quoteText(text);
  }

  protected override step(query: Query): string {
    const { fence } = this.#engine;
    const computes = query.kind === 'select' && query.columns?.some(({ value }) => !isAtom(value));
    return fence && computes ? `${this.query(query)}\n${fence}` : this.query(query);
  }

  protected override from(from: From): string {
    if (from.kind === 'join') return super.from({ ...from, on: this.#hashable(from.on) });
    const stored = from.kind === 'table' && this.#names.stored(from.table.name);
    return stored ? `${stored} ${quoteName(from.table.name)}` : super.from(from);
  }

  /** Neither engine joins by IS NOT DISTINCT FROM but by trying every pair. */
  #hashable(condition: Scalar): Scalar {
    if (condition.kind === 'logical' && condition.operator === 'AND')
      return sql.and(condition.operands.map((one) => this.#hashable(one)));
    if (condition.kind !== 'binary' || condition.operator !== 'IS NOT DISTINCT FROM')
      return condition;
    const [left, right] = [this.#operand(condition.left), this.#operand(condition.right)];
    if (left.kind === 'binary') this.refuse('a key of bytes');
    const filled = (side: Operand): string => `coalesce(${side.sql}, ${STAND_INS[left.kind] ?? 0})`;
    return sql.native(
      `${filled(left)} = ${filled(right)} AND (${left.sql} IS NULL) = (${right.sql} IS NULL)`,
    );
  }

  #operand(scalar: Scalar): Operand {
    return {
      sql: this.scalar(scalar),
      kind: kindOf(scalar, this.#names.kindOf),
      literal: scalar.kind === 'literal' ? (scalar.text ?? undefined) : undefined,
    };
  }

  #cast(way: 'cast' | 'tryCast', given: Scalar, to: DataType): string {
    const operand = this.#operand(given);
    const spelling =
      this.#engine[way](operand.kind, to, this.#isShown) ??
      this.refuse(`converting ${operand.kind} to ${formatType(to)}`);
    return filledIn(spelling, [operand], '');
  }

  #call({ name, args }: Call, over: string): string {
    const spelling = this.#engine.spellings[name] ?? this.refuse(wordsFor(name));
    const wasShown = this.#isShown;
    this.#isShown ||= name === 'shown';
    const operands = args.map((one) => this.#operand(one));
    this.#isShown = wasShown;
    const chosen =
      typeof spelling === 'string'
        ? spelling
        : (spelling(...operands) ?? this.refuse(wordsFor(name)));
    return filledIn(chosen.includes('$over') ? chosen : `${chosen}$over`, operands, over);
  }
}

function filledIn(spelling: string, operands: readonly Operand[], over: string): string {
  return spelling.replace(PLACES, (whole, place: string | undefined) => {
    if (place === undefined) return whole;
    if (place === 'over') return over;
    return place === '*'
      ? operands.map((one) => one.sql).join(', ')
      : present(operands[Number(place) - 1]).sql;
  });
}

const WORDS: Partial<Record<Call['name'], string>> = {
  shortDouble: 'a double as text',
  longDouble: 'a double as text',
  sum: 'a sum of doubles',
  sortedList: 'a median or a percentile',
  sumInOrder: 'a sum of doubles',
  varianceInOrder: 'a variance',
  lastKnown: 'a value that is carried forward',
  concatRows: 'text that grows from row to row',
  character: 'CHR of a port',
  regexEscape: 'a search for a port that ignores case',
  byteLength: 'a search from the end',
  counting: 'a search for a late occurrence',
  list: 'several rows made of one',
  unnest: 'several rows made of one',
  modulo: 'the remainder of doubles',
};

function wordsFor(name: Call['name']): string {
  return WORDS[name] ?? `the step ${name}`;
}
