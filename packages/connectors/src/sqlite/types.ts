import type { ColumnShape, StorageLimit } from '@rowloom/mapping';
import {
  BIGINT,
  BINARY,
  BOOLEAN,
  DATE,
  type DataType,
  DOUBLE,
  decimal,
  FLOATING_DECIMAL,
  MAX_PRECISION,
  STRING,
} from '@rowloom/values';

/** Declared types are free text in SQLite. Its own rules of affinity decide what these names leave open. */
function typeOfDeclared(declared: string): DataType {
  const [size, scale = 0] = /\(([\d\s,]+)\)/.exec(declared)?.[1]?.split(',').map(Number) ?? [];
  if (/^(DEC|NUMERIC|NUMBER)/.test(declared)) {
    return size && size <= MAX_PRECISION && scale <= size ? decimal(size, scale) : FLOATING_DECIMAL;
  }
  if (/^(DATETIME|TIMESTAMP)/.test(declared)) {
    return {
      kind: 'timestamp',
      precision: Math.min(size ?? 6, 6),
      zoned: /TZ|WITH TIME/.test(declared),
    };
  }
  if (declared === 'DATE') return DATE;
  if (declared.startsWith('BOOL')) return BOOLEAN;
  if (/INT(?!ERVAL)/.test(declared)) return BIGINT;
  if (/CHAR|CLOB|TEXT/.test(declared)) return size ? { kind: 'string', length: size } : STRING;
  if (declared.includes('BLOB')) return BINARY;
  return /REAL|FLOA|DOUB/.test(declared) ? DOUBLE : STRING;
}

export function columnOfType(name: string, declaredType: string | null): ColumnShape {
  const declared = (declaredType ?? '').trim().toUpperCase();
  const type = typeOfDeclared(declared);
  const keepsText = /CHAR|CLOB|TEXT/.test(declared);
  const untyped = declared === '' || declared === 'ANY';
  const limits: StorageLimit[] = [];
  if (type.kind === 'decimal' && type.precision > 15 && !keepsText) limits.push('fifteen-digits');
  if (type.kind === 'date' || type.kind === 'timestamp') limits.push('four-digit-years');
  if (type.kind === 'double') limits.push('no-nan');
  if (type.kind === 'string' && !keepsText && !untyped) limits.push('text-becomes-number');
  const isWholeNumber = type.kind === 'bigint' || (type.kind === 'decimal' && type.scale === 0);
  return {
    name,
    type,
    nullable: true,
    hasDefault: false,
    generated: false,
    enforced: false,
    searchable: keepsText ? type.kind === 'string' : isWholeNumber,
    holdsTimes: type.kind === 'string' || type.kind === 'date' || type.kind === 'timestamp',
    limits,
    untyped,
  };
}
