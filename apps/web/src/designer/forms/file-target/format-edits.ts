import {
  type FileFormat,
  formatOfName,
  type TargetNode,
  typeOf,
  usualWidthOf,
  writtenFormatOf,
} from '@rowloom/mapping';
import { useEditor } from '../../editor.ts';

function isImplied(format: FileFormat, name: string): boolean {
  const entries = (one: FileFormat): string => JSON.stringify(one, Object.keys(one).sort());
  return entries(format) === entries(formatOfName(name));
}

/** Changes the format of a target. One that the name implies is not saved, so that it goes on following the name. */
export function useFormatEdit(node: TargetNode): (changed: Partial<FileFormat>) => void {
  const editor = useEditor();
  return (changed) =>
    editor.editNode(node, (draft) => {
      const format = { ...writtenFormatOf(node), ...changed };
      if (format.kind !== 'fixed' && format.lineEnd === 'none') format.lineEnd = undefined;
      const own = isImplied(format, node.table) ? undefined : format;
      Object.assign(draft, { format: own, delimiter: undefined, header: undefined });
      if (format.kind === 'fixed')
        for (const column of draft.columns) column.width ??= usualWidthOf(typeOf(column.type));
    });
}
