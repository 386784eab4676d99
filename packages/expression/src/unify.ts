import { commonType, type DataType, familyOf, STRING, type TypeFamily } from '@rowloom/values';
import { mistake } from './mistake.ts';
import { isUntyped, type Typed } from './typed.ts';

export const FAMILY_WORDS: Record<TypeFamily, string> = {
  string: 'text',
  number: 'a number',
  date: 'a date',
  binary: 'binary data',
};

export function wordFor(expression: Typed): string {
  return FAMILY_WORDS[familyOf(expression.type)];
}

/** The one type of several expressions. `subject` says what they are, for the message. */
export function unify(expressions: readonly Typed[], subject: string): DataType {
  let type: DataType | undefined;
  for (const expression of expressions.filter((one) => !isUntyped(one))) {
    const before = type ?? expression.type;
    type = commonType(before, expression.type);
    if (type) continue;
    const kinds = `${FAMILY_WORDS[familyOf(before)]} and ${wordFor(expression)}`;
    const advice = 'Convert one with TO_CHAR, TO_DECIMAL or TO_DATE.';
    mistake(
      'type-mismatch',
      `${subject} must be of one kind, but are ${kinds}. ${advice}`,
      expression.span,
    );
  }
  return type ?? STRING;
}
