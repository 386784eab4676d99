import {
  adoptColumns,
  columnName,
  correctedPorts,
  type FileFormat,
  formatOf,
  formatOfName,
  hasHeader,
  type LookupNode,
  restoreCorrections,
  type SourceNode,
  type TableColumn,
  type TableShape,
} from '@rowloom/mapping';
import { present } from '@rowloom/values';
import { notifyError } from '../api.ts';
import { useEditor } from '../designer/editor.ts';
import { useShapes } from '../designer/inspector/use-read-columns.ts';

export type ReadNode = SourceNode | LookupNode;

export interface FormatEdits {
  readonly format: FileFormat;
  /** For a setting that leaves the columns as they are. */
  set(changed: Partial<FileFormat>): void;
  /** For one that may change them, so that they are proposed again. What the user has corrected stays. */
  reshape(changed: Partial<FileFormat>): void;
  /** Gives up the corrections. */
  proposeAgain(): void;
  /** A file with some of the same columns is read in the same way. */
  choose(table: string): void;
}

export function useFileFormat(node: ReadNode): FormatEdits {
  const editor = useEditor();
  const shapesOf = useShapes();
  const format = formatOf(node);
  const added = node.columns.filter(({ fileName }) => fileName);
  const describe = async (asked: Partial<Pick<ReadNode, 'table' | 'format' | 'columns'>>) =>
    present((await shapesOf({ ...node, ...asked }))[0]);
  /** What was asked for stays even if the file cannot be read that way, since another setting may be next. */
  const apply = (
    own: Partial<Pick<ReadNode, 'table' | 'format'>>,
    described: Promise<TableShape>,
    corrections: Promise<TableColumn[]> | TableColumn[] = [],
  ): void =>
    void Promise.all([described, corrections]).then(
      ([shape, corrected]) =>
        editor.editNode(node, (draft, mapping) => {
          adoptColumns(mapping, Object.assign(draft, own), shape);
          restoreCorrections(draft.columns, corrected);
        }),
      (error) => {
        editor.set(node, own);
        notifyError(error);
      },
    );
  const describeOther = async (table: string): ReturnType<typeof describe> => {
    const isAlike = formatOfName(table).kind === formatOfName(node.table).kind;
    const kept = isAlike && node.format ? await describe({ table }) : undefined;
    const known = node.columns.filter(({ fileName }) => !fileName).map(columnName);
    if (kept?.columns.some(({ name }) => known.includes(name))) return kept;
    return describe({ table, format: undefined, columns: added });
  };
  const findCorrected = async (): Promise<TableColumn[]> =>
    correctedPorts(node.columns, await describe({ columns: added }).catch(() => undefined));
  const propose = (changed: Partial<FileFormat>, corrections?: Promise<TableColumn[]>): void => {
    const { kind, list } = changed;
    const next = kind
      ? { kind, list: list ?? format.list }
      : { ...format, header: hasHeader(format), ...changed };
    const keepsWidths = format.kind === 'fixed' && !kind;
    const columns = keepsWidths ? node.columns : added;
    apply({ format: next }, describe({ format: next, columns }), corrections);
  };
  return {
    format,
    set: (changed) => editor.set(node, { format: { ...format, ...changed } }),
    reshape: (changed) => propose(changed, findCorrected()),
    proposeAgain: () => propose(format.kind === 'fixed' ? { kind: 'fixed' } : {}),
    choose: (table) => apply({ table }, describeOther(table)),
  };
}
