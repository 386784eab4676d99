import { RowloomError, type Span } from '@rowloom/values';

export function mistake(code: string, message: string, span: Span): never {
  throw new RowloomError(code, message, { span: { start: span.start, end: span.end } });
}
