import { type DataType, isUndeclaredDecimal } from '@rowloom/values';

export function standardValueType(type: DataType): string {
  switch (type.kind) {
    case 'string':
      return 'TEXT';
    case 'decimal':
      return `DECIMAL(${type.precision},${type.scale})`;
    case 'double':
      return 'DOUBLE PRECISION';
    case 'binary':
      return 'BLOB';
    default:
      return type.kind.toUpperCase();
  }
}

export function standardColumnType(type: DataType): string {
  if (type.kind === 'string' && type.length !== undefined) {
    return `${type.padded ? 'CHAR' : 'VARCHAR'}(${type.length})`;
  }
  if (type.kind === 'timestamp') {
    const name = type.zoned ? 'TIMESTAMPTZ' : 'TIMESTAMP';
    return type.precision === 6 ? name : `${name}(${type.precision})`;
  }
  if (type.kind === 'integer' && type.small) return 'SMALLINT';
  if (type.kind === 'double' && type.single) return 'REAL';
  return isUndeclaredDecimal(type) ? 'NUMERIC' : standardValueType(type);
}
