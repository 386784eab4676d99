import { findPort, portNames } from '@rowloom/mapping';
import { useMemo } from 'react';
import { type Selection, useAnalysed, useView } from '../designer/editor.ts';

/** The selected port, while it exists. A problem names a port without its group or its side. */
export function useSelectedPort(): Selection['port'] {
  const port = useView((view) => view.selection.port);
  const resolved = useAnalysed().analysis.nodes.get(port?.node ?? '');
  return useMemo(() => {
    if (!port || !resolved) return undefined;
    const { node, inputs, outputs } = resolved;
    if (findPort(port.side === 'in' ? inputs : outputs, port)) return port;
    const input = inputs.find(({ name: group }) => findPort(inputs, { ...port, group }));
    if (input) return { ...port, group: input.name, side: 'in' };
    return portNames(node).includes(port.port) ? port : undefined;
  }, [port, resolved]);
}
