import { seemsFile, type TableNode } from '@rowloom/mapping';
import { useAnalysed } from '../designer/editor.ts';

/** A node stays one of a file in an environment that lacks its connection. */
export function useIsFile(node: TableNode): boolean {
  const kind = useAnalysed().analysis.nodes.get(node.name)?.connection?.kind;
  return kind ? kind === 'file' : seemsFile(node);
}
