import {
  BOOLEAN,
  type DataType,
  type Diagnostic,
  familyOf,
  INTEGER,
  present,
  RowloomError,
  type Span,
  STRING,
  TIMESTAMP,
  toDiagnostic,
} from '@rowloom/values';
import { arithmeticType } from './arithmetic-type.ts';
import { checkCall } from './check-call.ts';
import { mistake } from './mistake.ts';
import { CLOCK_NAMES, CONSTANTS, foldName, RESERVED_WORDS } from './names.ts';
import { numberLiteral } from './number-literal.ts';
import { parse, type Syntax } from './parse.ts';
import { didYouMean } from './suggest.ts';
import { type ArithmeticOperator, adopt, type ComparisonOperator, type Typed } from './typed.ts';
import { unify, wordFor } from './unify.ts';

export interface PortType {
  readonly name: string;
  /** Absent when a problem elsewhere leaves it unknown. */
  readonly type?: DataType;
}

/** The ports in reach, by their folded names. */
export type PortTypes = ReadonlyMap<string, PortType>;

/** Neither field is set when the expression reads a port of unknown type. */
export interface CheckResult {
  readonly typed?: Typed;
  readonly diagnostic?: Diagnostic;
}

const ARITHMETIC: readonly ArithmeticOperator[] = ['+', '-', '*', '/', '%'];
const COMPARISONS: readonly ComparisonOperator[] = ['=', '<>', '<', '<=', '>', '>='];

class UnknownType extends Error {}

export function checkExpression(text: string, ports: PortTypes): CheckResult {
  try {
    return { typed: check(parse(text), ports) };
  } catch (error) {
    if (error instanceof UnknownType) return {};
    if (error instanceof RowloomError) return { diagnostic: toDiagnostic(error) };
    throw error;
  }
}

function check(syntax: Syntax, ports: PortTypes): Typed {
  const span = { start: syntax.start, end: syntax.end };
  const checkAll = (operands: Syntax[]): Typed[] => operands.map((one) => check(one, ports));
  switch (syntax.kind) {
    case 'number':
      return numberLiteral(syntax.text, span);
    case 'string':
      return { kind: 'literal', text: syntax.text, type: STRING, span };
    case 'name':
      return checkName(syntax.text, span, ports);
    case 'call':
      return checkCall(syntax.name, () => checkAll(syntax.operands), span);
    case 'operator':
      return checkOperator(syntax.operator, checkAll(syntax.operands), span);
  }
}

function checkName(name: string, span: Span, ports: PortTypes): Typed {
  const folded = foldName(name);
  if (folded === 'NULL') return { kind: 'null', type: STRING, span };
  if (CLOCK_NAMES.includes(folded)) return { kind: 'clock', type: TIMESTAMP, span };
  if (CONSTANTS.has(folded)) return numberLiteral(String(CONSTANTS.get(folded)), span);
  const port = ports.get(folded);
  if (!port) {
    const known = [...[...ports.values()].map((one) => one.name), ...RESERVED_WORDS];
    return mistake(
      'unknown-port',
      `There is no input port ${name}.${didYouMean(name, known)}`,
      span,
    );
  }
  if (!port.type) throw new UnknownType();
  return { kind: 'port', name: port.name, type: port.type, span };
}

function checkOperator(operator: string, operands: Typed[], span: Span): Typed {
  const [left, right] = [present(operands[0]), operands[1]];
  if (!right) return checkPrefix(operator, asNumber(left, operator), span);
  if (operator === 'AND' || operator === 'OR') {
    const conditions = operands.map((operand) => asNumber(operand, operator));
    return { kind: 'logical', operator, operands: conditions, type: BOOLEAN, span };
  }
  if (operator === '||') {
    const binary = operands.find((operand) => operand.type.kind === 'binary');
    if (binary) mistake('type-mismatch', '|| cannot join binary data.', binary.span);
    return { kind: 'call', name: 'CONCAT', args: operands, type: STRING, span };
  }
  const arithmetic = ARITHMETIC.find((one) => one === operator);
  if (arithmetic) {
    return checkArithmetic(arithmetic, asNumber(left, operator), asNumber(right, operator), span);
  }
  const type = unify(operands, `The two sides of ${operator}`);
  return {
    kind: 'comparison',
    operator: COMPARISONS.find((one) => one === operator) ?? '<>',
    left: adopt(left, type),
    right: adopt(right, type),
    type: BOOLEAN,
    span,
  };
}

function checkPrefix(operator: string, operand: Typed, span: Span): Typed {
  if (operator === 'NOT') return { kind: 'not', operand, type: BOOLEAN, span };
  if (operator === '+') return operand;
  if (operand.kind === 'literal' && !operand.text.startsWith('-')) {
    return numberLiteral(`-${operand.text}`, span);
  }
  return checkArithmetic('-', numberLiteral('0', span), operand, span);
}

function checkArithmetic(
  operator: ArithmeticOperator,
  left: Typed,
  right: Typed,
  span: Span,
): Typed {
  return {
    kind: 'arithmetic',
    operator,
    left,
    right,
    span,
    ...arithmeticType(operator, left, right),
  };
}

function asNumber(operand: Typed, operator: string): Typed {
  const number = adopt(operand, INTEGER);
  const family = familyOf(number.type);
  if (family === 'number') return number;
  const adding = operator === '+' || operator === '-';
  const advice = family === 'date' ? ' Move a date with ADD_TO_DATE.' : ' Join text with ||.';
  const wanted = ['AND', 'OR', 'NOT'].includes(operator) ? 'a condition' : 'a number';
  const message = `${operator} needs ${wanted}, but this is ${wordFor(number)}.${adding ? advice : ''}`;
  return mistake('type-mismatch', message, number.span);
}
