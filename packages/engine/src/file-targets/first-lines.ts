import { text } from 'node:stream/consumers';
import { fileContent, givenRows } from '@rowloom/connectors';
import { outputOf, type TargetNode } from '@rowloom/mapping';
import type { Cell } from '@rowloom/values';
import { Executor } from '../executor.ts';

export interface FirstLinesRequest {
  readonly target: TargetNode;
  /** A value for each column that is written, as a preview gives it. */
  readonly rows: readonly (readonly Cell[])[];
  readonly scratch: string;
}

/** The text of a file with some rows, by the code that writes it in a run. */
export async function firstLines({ target, rows, scratch }: FirstLinesRequest): Promise<string> {
  const executor = await Executor.open(scratch, 1);
  try {
    const output = outputOf(target);
    return await text(fileContent(givenRows(executor, output, rows), output));
  } finally {
    await executor.close();
  }
}
