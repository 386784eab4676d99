import { MAX_PRECISION } from '@rowloom/values';
import type { Element } from './element.ts';

function dataTypeOf(field: Element): string {
  return field.get('DATATYPE').toLowerCase();
}

function textType(field: Element, name = 'string'): string {
  const length = field.number('PRECISION');
  return length > 0 && length < 1e9 ? `${name}(${length})` : 'string';
}

export function declaredDecimal(field: Element): string {
  const [precision, scale] = [field.number('PRECISION'), field.number('SCALE')];
  const isSound = precision > 0 && precision <= MAX_PRECISION && scale >= 0 && scale <= precision;
  return isSound ? `decimal(${precision},${scale})` : 'decimal';
}

export function isDecimal(field: Element): boolean {
  return /^(?:decimal|num)/.test(dataTypeOf(field));
}

/** PowerCenter holds a decimal port to neither its precision nor its scale, and makes it a double unless it has high precision. */
export function portType(field: Element, isPrecise: boolean): string {
  const name = dataTypeOf(field);
  if (isDecimal(field)) {
    if (!isPrecise || field.number('PRECISION') > 28) return 'double';
    return field.number('SCALE') > 10
      ? `decimal(${MAX_PRECISION},${field.number('SCALE')})`
      : 'decimal';
  }
  if (name === 'bigint' || name === 'binary') return name;
  if (/int/.test(name)) return name.startsWith('small') ? 'smallint' : 'integer';
  if (/double|real/.test(name)) return 'double';
  return /date|time/.test(name) ? 'timestamp' : textType(field);
}

/** The type of a parameter or an argument, whose text is not cut. */
export function valueType(field: Element, isPrecise: boolean): string {
  return portType(field, isPrecise).replace(/^string.*/, 'string');
}

/** The type of a field of a source or a target, which is named as in its database. */
export function nativeType(field: Element): string {
  const [name, database] = [dataTypeOf(field), field.parent?.get('DATABASETYPE')];
  if (database === 'Oracle' && name === 'number') return 'decimal';
  if (/^(?:decimal|num)|money/.test(name)) return declaredDecimal(field);
  if (name === 'bigint') return name;
  if (/^(?:small|tiny|byte)int/.test(name)) return 'smallint';
  if (/^int(?:eger)?$/.test(name)) return 'integer';
  if (/float|double|real/.test(name)) return 'double';
  if (/raw|binary|blob|image|byte/.test(name)) return 'binary';
  if (name === 'date') return database === 'Oracle' ? 'timestamp(0)' : 'date';
  if (/datetime|timestamp/.test(name)) return 'timestamp';
  if (name === 'bit' || name === 'boolean') return 'boolean';
  return textType(field, /^n?char$/.test(name) ? 'char' : 'string');
}

/** The type of a port, unless it is text and gets shorter text. */
export function shorter(own: string, given: string): string {
  const [length, other] = [own, given].map((type) => Number(/^string\((\d+)/.exec(type)?.[1]));
  return (other ?? Number.NaN) < (length ?? Number.NaN) ? given : own;
}
