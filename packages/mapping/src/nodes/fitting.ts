import { asDecimal, type DataType, familyOf, formatType, holds } from '@rowloom/values';

/** The type to give a value so that it equals its copy in a column, if it needs one. */
export function fittingType(value: DataType, column: DataType): string | undefined {
  // Text that is too long is refused at the target, and is never changed to fit.
  if (value.kind === 'string' && column.kind === 'string' && !column.padded) return undefined;
  return holds(column, value) ? undefined : formatType(column);
}

/** Whether a column may round, cut or respell a value, rather than only refuse it. */
export function changesToFit(value: DataType, column: DataType): boolean {
  if (fittingType(value, column) === undefined) return false;
  if (value.kind === 'string') return column.kind !== 'string' || !value.padded;
  const isExact = (type: DataType): boolean =>
    familyOf(type) === 'number' && type.kind !== 'double';
  if (!isExact(value) || !isExact(column) || column.kind === 'boolean') return true;
  return asDecimal(column).scale < asDecimal(value).scale;
}

interface Spelled {
  readonly respelledAs?: string;
}

/** The own type of a column, if that may respell the values that another column gives it. */
export function respellingOf(given?: Spelled, { respelledAs }: Spelled = {}): string | undefined {
  // Without its precision, a type keeps all that it holds with one.
  const kept = [given?.respelledAs, given?.respelledAs?.replace(/\(.*\)/, '')];
  return kept.includes(respelledAs) ? undefined : respelledAs;
}
