import type { HeldRows } from '@rowloom/connectors';
import { sql } from '@rowloom/sql';
import { asText, SelectedRows } from '../selected-rows.ts';

/** Some rows of a change set that is in the database of its target. */
export class RowsInDatabase extends SelectedRows implements HeldRows {
  get isOne(): boolean {
    const { after, upTo } = this.selection.range;
    return upTo - after === 1;
  }

  /** A column without a scale would keep the zeros that fill up that of the plan. */
  get query(): string {
    const columns = this.columns.map((column) => {
      const { name, type } = column;
      return type.kind === 'decimal' && type.floating
        ? asText(column)
        : { value: sql.column(name) };
    });
    return this.sql({ columns });
  }
}
