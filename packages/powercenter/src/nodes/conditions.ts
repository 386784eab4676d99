import { sameName, tokenise } from '@rowloom/expression';
import { LOOKUP_OPERATORS, type LookupCondition } from '@rowloom/mapping';
import { Unsupported } from './unsupported.ts';

export interface Comparison {
  readonly left: string;
  readonly operator: LookupCondition['operator'];
  readonly right: string;
}

/** The condition of a Lookup or a Joiner: pairs of ports, with AND between them. */
export function comparisonsIn(condition = ''): Comparison[] {
  const words = tokenise(condition)
    .map(({ text }) => text)
    .filter((text) => !/^[()]$/.test(text));
  return Array.from({ length: Math.ceil(words.length / 4) }, (_, at) => {
    const [left = '', sign = '', right, and = 'AND'] = words.slice(at * 4, at * 4 + 4);
    const operator = LOOKUP_OPERATORS.find((one) => one === sign.replace(/<>|\^=/, '!='));
    if (operator && right !== undefined && sameName(and, 'AND')) return { left, operator, right };
    throw new Unsupported(
      'A condition that is not pairs of ports',
      'Put a Lookup or a Joiner in its place.',
    );
  });
}

interface TypedPort {
  readonly name: string;
  type: string;
}

export function portCalled<Port extends TypedPort>(
  name: string,
  ports: readonly Port[],
): Port | undefined {
  return ports.find((port) => sameName(port.name, name));
}

/** PowerCenter compares a whole number with a double as a double. */
export function makeComparable(...ports: readonly (TypedPort | undefined)[]): void {
  if (!ports.some((port) => port?.type === 'double')) return;
  for (const port of ports) if (port && /int|decimal/.test(port.type)) port.type = 'double';
}
