import {
  adopt,
  byFoldedName,
  type CheckResult,
  checkExpression,
  isRunning,
  isUntyped,
  type Reach,
  type Typed,
  typedParts,
} from '@rowloom/expression';
import {
  canConvert,
  type DataType,
  type Diagnostic,
  type Fix,
  familyOf,
  formatType,
  INTEGER,
  type Place,
  type RowFlag,
  RowloomError,
  toDiagnostic,
  typedText,
} from '@rowloom/values';
import {
  defaultField,
  type ExpressionRules,
  type FieldPlace,
  type NodeScope,
  type Port,
  type PortGroup,
  type RowFacts,
} from '../nodes/node-kind.ts';
import type { ResolvedParameters } from '../parameters/resolve.ts';
import { spliceSql } from '../sql-text/splice.ts';
import type { ConnectionFacts } from './project-scope.ts';
import type { ResolvedInputs } from './resolve-inputs.ts';

/** Checks the expressions of one node, and keeps them. */
export class Checks implements NodeScope {
  readonly inputs: readonly Port[];
  readonly flags?: ReadonlySet<RowFlag>;
  readonly expressions = new Map<string, Typed>();
  readonly reaches = new Map<string, Reach>();
  readonly groups: readonly PortGroup[];
  readonly streams: readonly RowFacts[];
  readonly parameters: ResolvedParameters;
  readonly connection?: ConnectionFacts;
  readonly lastRun?: string;
  readonly #linked: ReadonlySet<string>;
  readonly reach: Reach;
  readonly #note: (diagnostic: Diagnostic) => void;

  constructor(
    { groups, streams, flags }: ResolvedInputs,
    reach: Reach,
    note: (diagnostic: Diagnostic) => void,
    { parameters, connection, lastRun }: Pick<NodeScope, 'parameters' | 'connection' | 'lastRun'>,
  ) {
    this.groups = groups;
    this.streams = streams;
    this.parameters = parameters;
    this.connection = connection;
    this.lastRun = lastRun;
    const inputs = groups[0]?.ports ?? [];
    this.inputs = inputs;
    this.flags = flags;
    this.#linked = new Set(inputs.filter((port) => port.from).map((port) => port.name));
    this.reach = { ...reach, parameters, ports: byFoldedName(inputs) };
    this.#note = note;
  }

  /** Whether every expression has a type. One may lack it for a problem that is reported elsewhere. */
  get isWhole(): boolean {
    return this.expressions.size === this.reaches.size;
  }

  isLinked(input: string): boolean {
    return this.#linked.has(input);
  }

  error(code: string, message: string, place?: Place, fixes?: readonly Fix[]): void {
    this.#note({ code, severity: 'error', message, ...place, fixes });
  }

  warn(code: string, message: string, place?: Place, fixes?: readonly Fix[]): void {
    this.#note({ code, severity: 'warning', message, ...place, fixes });
  }

  report(diagnostic: Diagnostic, place: Place): void {
    this.#note({ ...diagnostic, ...place });
  }

  expression(
    text: string,
    place: FieldPlace,
    rules: ExpressionRules = {},
  ): Omit<CheckResult, 'diagnostics'> {
    const { type, isolated, ...names } = rules;
    const reach = {
      ...this.reach,
      ...names,
      places: type?.kind === 'decimal' ? type.scale : undefined,
      ...(isolated && { lookups: undefined, tables: undefined }),
    };
    this.reaches.set(place.field, reach);
    const { typed, notNull, diagnostics } = checkExpression(text, reach);
    for (const diagnostic of diagnostics) this.report(diagnostic, place);
    if (!typed) return {};
    const at = { ...place, span: typed.span };
    if (isolated && [...typedParts(typed)].some(isRunning))
      this.error('not-allowed-here', 'Other rows cannot be seen here. Do it in an Expression.', at);
    if (type && !isUntyped(typed) && !canConvert(typed.type, type)) {
      const message = `This gives ${formatType(typed.type)}, which cannot become ${formatType(type)}.`;
      this.error('type-mismatch', message, at);
    }
    const settled = type ? adopt(typed, type) : typed;
    this.expressions.set(place.field, settled);
    return { typed: settled, notNull };
  }

  condition(text: string, place: FieldPlace, rules?: ExpressionRules): Typed | undefined {
    const { typed: given } = this.expression(text, place, rules);
    if (!given) return undefined;
    const typed = adopt(given, INTEGER);
    this.expressions.set(place.field, typed);
    if (familyOf(typed.type) === 'number') return typed;
    const message = `This must give a truth value or a number, but gives ${formatType(typed.type)}.`;
    this.error('type-mismatch', message, { ...place, span: typed.span });
    return undefined;
  }

  sql(text: string, place: FieldPlace, check: (sql: string) => void): void {
    let sql: string | undefined;
    try {
      sql = spliceSql(text, this.parameters, this.connection?.kind);
      check(sql);
    } catch (error) {
      if (!(error instanceof RowloomError)) throw error;
      // A parameter that cannot be put in has been reported when the node was bound.
      if (sql !== undefined) this.report(toDiagnostic(error), place);
    }
  }

  defaultOf(
    { name, default: text }: { name: string; default?: string },
    type: DataType | undefined,
  ): void {
    if (!text?.trim()) return;
    const place = { port: name, field: defaultField(name) };
    const { typed } = this.expression(text, place, { ports: new Map(), type, isolated: true });
    const isText = typed?.kind === 'literal' && typed.type.kind === 'string';
    if (!type || !isText || typedText(typed.text, type) !== undefined) return;
    const message = `This is not a value of ${formatType(type)}.`;
    this.error('type-mismatch', message, { ...place, span: typed.span });
  }
}
