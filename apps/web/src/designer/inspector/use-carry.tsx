import { notifications } from '@mantine/notifications';
import { type CarryOptions, carryPorts, type GroupRef } from '@rowloom/mapping';
import { countOf } from '@rowloom/values';
import { SmallButton } from '../../shell/parts.tsx';
import { useAnalysed, useEditor } from '../editor.ts';

type Carry = (from: GroupRef, ports: readonly string[], options?: CarryOptions) => void;

/** Carries outputs to the targets in one edit, and says what came of it. */
export function useCarry(): Carry {
  const editor = useEditor();
  const { project } = useAnalysed();
  const carry: Carry = (from, wanted, options) => {
    // On a draft, the analysis of hundreds of ports would go through as many proxies.
    const copy = { ...editor.document.content };
    const { ports, targets, notes, isHeldBack } = carryPorts(copy, from, wanted, project, options);
    if (ports.length > 0)
      editor.edit((mapping) =>
        Object.assign(mapping, { nodes: copy.nodes, links: copy.links, layout: copy.layout }),
      );
    const insist = (): void => {
      notifications.hide(shown);
      carry(from, wanted, { ...options, uncompared: true });
    };
    const shown = notifications.show({
      title:
        ports.length > 0
          ? `Carried ${countOf(ports.length, 'port')} to ${targets.join(', ')}`
          : 'Nothing was carried',
      message: (
        <>
          {notes.join(' ') ||
            (ports.length === 0 && 'Their columns in the target have links already.')}
          {isHeldBack && (
            <SmallButton display="block" mt={6} onClick={insist}>
              Carry without comparing
            </SmallButton>
          )}
        </>
      ),
      autoClose: notes.length === 0 ? 4000 : 15_000,
    });
  };
  return carry;
}
