import { notifications } from '@mantine/notifications';
import {
  formatPorts,
  holdsExpressions,
  type MappingNode,
  movePorts,
  type PortTableRef,
  parsePorts,
  parseTypesFor,
  pastePorts,
  portsIn,
  removePorts,
} from '@rowloom/mapping';
import { countOf } from '@rowloom/values';
import { notifyError } from '../../api.ts';
import { useEditor } from '../editor.ts';

export interface PortEdits {
  remove(): void;
  move(step: 1 | -1): void;
  text(): string;
  /** @param below the ports from the cell on, if that is one of a type */
  paste(text: string, below?: readonly string[]): void;
}

/** What can be done with the chosen rows of a port table. Each is one step to undo. */
export function usePortEdits(
  node: MappingNode,
  table: PortTableRef,
  chosen: ReadonlySet<string>,
): PortEdits {
  const editor = useEditor();
  return {
    remove: () =>
      editor.editNode(node, (draft, mapping) =>
        removePorts(mapping, draft, [...chosen], table.group),
      ),
    move: (step) =>
      editor.editNode(node, (draft) => movePorts(portsIn(draft, table), chosen, step)),
    text: () => formatPorts(portsIn(node, table).filter(({ name }) => chosen.has(name))),
    paste(text, below) {
      try {
        const rows =
          (below && parseTypesFor(below, text)) ?? parsePorts(text, holdsExpressions(table));
        editor.editNode(node, (draft) => pastePorts(draft, table, rows));
        notifications.show({ message: `Pasted ${countOf(rows.length, 'port')}.` });
      } catch (error) {
        notifyError(error);
      }
    },
  };
}
