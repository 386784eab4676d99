import type { MappingNode } from '@rowloom/mapping';
import type { ReactNode } from 'react';
import { Flag } from '../../fields/optional.tsx';
import { useEditor } from '../editor.ts';

type SwitchesOf<Node> = {
  [Key in keyof Node]-?: Required<Node>[Key] extends boolean ? Key : never;
}[keyof Node];

interface OptionProps<Node> {
  readonly node: Node;
  readonly setting: SwitchesOf<Node>;
  readonly label: string;
  readonly description: string;
}

/** A setting that is on or off. Off is left out of the file. */
export function Option<Node extends MappingNode>({
  node,
  setting,
  label,
  description,
}: OptionProps<Node>): ReactNode {
  const editor = useEditor();
  return (
    <Flag
      label={label}
      description={description}
      value={node[setting] === true}
      onChange={(isOn) =>
        editor.editNode(node, (draft) => Object.assign(draft, { [setting]: isOn }))
      }
    />
  );
}
