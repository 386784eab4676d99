import { partsOfFormat } from '@rowloom/expression';
import type { FileField } from '@rowloom/mapping';
import { type Scalar, sql } from '@rowloom/sql';
import { type DataType, STRING, TIMESTAMP } from '@rowloom/values';
import { firstError, type Value } from '../flow.ts';
import { convert } from '../lowering/convert.ts';
import { parsedDate } from '../lowering/dates/read.ts';
import type { Scope } from '../lowering/scope.ts';
import type { NodeContext } from '../node-context.ts';
import { ref } from '../operator-graph.ts';
import type { ReadColumn, ReadFile } from '../plan.ts';

/** The columns in which the reader of a file says what is wrong, with the file's name and the line. */
export class FileRemarks {
  readonly file: ReadFile | undefined;
  readonly columns: ReadColumn[] = [];
  /** Holds in a row that was too long. */
  readonly isCut: Scalar | undefined;
  readonly #fields: readonly FileField[];
  readonly #problem: ReadColumn | undefined;

  /** Has none for a table, or for a file whose values arrive typed. */
  constructor({ shape, graph }: NodeContext) {
    const { name, file: layout, columns } = shape;
    const isDirect = columns.some(({ enforced }) => enforced);
    const isChecked = layout && !isDirect;
    this.file = layout && { name, layout, isDirect };
    this.#fields = isChecked ? layout.fields.filter(({ type }) => type.kind !== 'string') : [];
    const add = (remark: ReadColumn['remark'], column: string): ReadColumn => {
      const added = {
        ...graph.column(`${column}_${remark}`, STRING),
        column,
        stored: STRING,
        remark,
      };
      this.columns.push(added);
      return added;
    };
    for (const field of this.#fields) add('complaint', field.name);
    this.#problem = isChecked ? add('problem', 'row') : undefined;
    const mayCut = isChecked && layout.settings.cutLongRows;
    this.isCut = mayCut ? sql.notNull(ref(add('cut', 'row'))) : undefined;
  }

  /** That of a row which is bad as a whole, as one with too few fields is. */
  rowError(scope: Scope): Scalar | undefined {
    const problem = this.#problem && ref(this.#problem);
    return problem && scope.nameError(sql.when(sql.notNull(problem), scope.errorAt({}, problem)));
  }

  /** @param typed reads the text of the column in its exact form */
  valueOf(column: ReadColumn, type: DataType, scope: Scope, typed: () => Value): Value {
    const at = this.#fields.findIndex(({ name }) => name === column.column);
    const [field, remark] = [this.#fields[at], this.columns[at]];
    if (!field || !remark) return typed();
    const complaint = scope.errorAt({}, ref(remark));
    if (field.dateFormat === undefined) {
      const value = typed();
      const error = sql.when(sql.notNull(ref(remark)), complaint);
      return { ...value, error: firstError([error, value.error]) };
    }
    const parsed = parsedDate(ref(column), partsOfFormat(field.dateFormat), false, scope);
    const scalar = scope.name(parsed, TIMESTAMP);
    const error = sql.when(sql.and([sql.isNull(scalar), sql.notNull(ref(column))]), complaint);
    return convert({ scalar, type: TIMESTAMP, error }, type, scope);
  }
}
