import { inputPorts, PORT_PREFIX, type TargetNode, usualUpdate } from '@rowloom/mapping';
import type { ReactNode } from 'react';
import { AddButton } from '../../fields/buttons.tsx';
import { Fold } from '../../fields/section.tsx';
import { useAnalysed, useEditor } from '../editor.ts';
import { Formula } from '../inspector/formula.tsx';

export function UpdateOverride({ node }: { node: TargetNode }): ReactNode {
  const editor = useEditor();
  const ports = inputPorts(useAnalysed().analysis, node.name);
  const isLinked = (port: string): boolean => ports.some(({ name, from }) => from && name === port);
  const set = (text: string): void =>
    editor.set(node, { updateOverride: text || undefined }, 'updateOverride');
  return (
    <Fold title="Update override" isSet={node.updateOverride !== undefined}>
      <Formula
        node={node}
        field="updateOverride"
        label="Update override"
        isSql
        placeholder={`UPDATE … WHERE id = ${PORT_PREFIX}id`}
        value={node.updateOverride ?? ''}
        onChange={set}
      />
      {node.updateOverride === undefined && (
        <AddButton
          label="Start from the usual UPDATE"
          onClick={() => set(usualUpdate(node, isLinked))}
        />
      )}
      <span className="hint">
        The database's own SQL, run for each row that is flagged to update. {PORT_PREFIX}port is the
        value of a linked port.
      </span>
    </Fold>
  );
}
