import { notifications } from '@mantine/notifications';
import { carryPorts, type GroupRef } from '@rowloom/mapping';
import { countOf } from '@rowloom/values';
import { useAnalysed, useEditor } from '../editor.ts';

/** Carries outputs to the targets in one edit, and says what came of it. */
export function useCarry(): (
  from: GroupRef,
  ports: readonly string[],
  onlyTo?: readonly string[],
) => void {
  const editor = useEditor();
  const { project } = useAnalysed();
  return (from, wanted, onlyTo) => {
    // On a draft, the analysis of hundreds of ports would go through as many proxies.
    const copy = structuredClone(editor.document.content);
    const { ports, targets, notes } = carryPorts(copy, from, wanted, project, onlyTo);
    if (ports.length > 0)
      editor.edit((mapping) =>
        Object.assign(mapping, { nodes: copy.nodes, links: copy.links, layout: copy.layout }),
      );
    notifications.show({
      title:
        ports.length > 0
          ? `Carried ${countOf(ports.length, 'port')} to ${targets.join(', ')}`
          : 'Nothing was carried',
      message:
        notes.join(' ') ||
        (ports.length === 0 && 'Their columns in the target have links already.'),
      autoClose: notes.length === 0 ? 4000 : 15_000,
      closeButtonProps: { 'aria-label': 'Dismiss' },
    });
  };
}
