import { present, type TypeKind } from '@rowloom/values';
import type { SqlFunction } from '../functions.ts';
import type { Scalar } from '../scalar.ts';

const RESULTS: readonly (readonly [TypeKind, readonly SqlFunction[]])[] = [
  [
    'bigint',
    ['count', 'countRows', 'datePart', 'epochMicros', 'length', 'position', 'rank', 'rowNumber'],
  ],
  ['boolean', ['hasNul', 'isFinite', 'isNaN', 'regexFinds', 'regexMatches', 'startsWith']],
  ['string', ['formatTimestamp', 'longDouble', 'md5', 'sha256', 'shortDouble', 'toHex']],
  ['timestamp', ['addInterval', 'dateTrunc', 'parseTimestamp']],
  ['date', ['lastDay']],
  ['binary', ['fromHex']],
];
/** Any other function gives what its first argument is. */
const KINDS = new Map(RESULTS.flatMap(([kind, names]) => names.map((name) => [name, kind])));
const WIDENING: readonly TypeKind[] = ['integer', 'bigint', 'decimal', 'double'];

/** @param ofColumn gives that of a column by its name */
export function kindOf(scalar: Scalar, ofColumn: (name: string) => TypeKind): TypeKind {
  const inner = (part: Scalar | undefined): TypeKind => kindOf(present(part), ofColumn);
  switch (scalar.kind) {
    case 'column':
      return ofColumn(scalar.name);
    case 'literal':
    case 'parameter':
    case 'cast':
    case 'tryCast':
      return scalar.type.kind;
    case 'case':
      return inner(scalar.branches[0]?.result);
    case 'call':
      return KINDS.get(scalar.name) ?? inner(scalar.args[0]);
    case 'over':
      return inner(scalar.call);
    case 'binary': {
      if (scalar.operator === '||') return 'string';
      if (!'+-*/'.includes(scalar.operator)) return 'boolean';
      const [left, right] = [inner(scalar.left), inner(scalar.right)];
      return WIDENING.indexOf(left) > WIDENING.indexOf(right) ? left : right;
    }
    default:
      return 'boolean';
  }
}
