import { defaultField, type MappingNode, portLists } from '@rowloom/mapping';
import { IconLifebuoy, IconLifebuoyOff } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import { EditButton } from '../../fields/buttons.tsx';
import { useEditor, useView } from '../editor.ts';
import { ClosedFormula, Formula } from './formula.tsx';

interface PortDefaultProps {
  readonly node: MappingNode;
  readonly port: { readonly name: string; readonly default?: string };
  /** When the default is used, such as `If NULL`. */
  readonly occasion: string;
}

function useSetDefault({ node, port }: PortDefaultProps): (text: string | undefined) => void {
  const editor = useEditor();
  const set = (draft: MappingNode, text: string | undefined): void => {
    for (const one of portLists(draft).flat()) if (one.name === port.name) one.default = text;
  };
  return (text) =>
    editor.editNode(node, (draft) => set(draft, text), text ? defaultField(port.name) : undefined);
}

export function DefaultButton(props: PortDefaultProps): ReactNode {
  const { name, default: text } = props.port;
  const set = useSetDefault(props);
  return text === undefined ? (
    <EditButton icon={IconLifebuoy} label={`Give ${name} a default`} onClick={() => set('')} />
  ) : (
    <EditButton
      icon={IconLifebuoyOff}
      label={`Remove the default of ${name}`}
      onClick={() => set(undefined)}
    />
  );
}

function DefaultFormula({ text, ...props }: PortDefaultProps & { text: string }): ReactNode {
  const { node, port, occasion } = props;
  const field = defaultField(port.name);
  const [isOpened, setOpened] = useState(text === '');
  const isNamed = useView(({ selection }) => selection.field === field);
  const set = useSetDefault(props);
  const formula = { node, field, label: `Default of ${port.name}`, value: text };
  if (!isOpened && !isNamed)
    return <ClosedFormula {...formula} prefix={`${occasion}: `} onOpen={() => setOpened(true)} />;
  return (
    <div className="port-default">
      <span className="hint">{occasion}, use</span>
      <Formula
        {...formula}
        autoFocus={isOpened}
        placeholder="0, 'unknown' or ERROR('…')"
        onChange={set}
      />
    </div>
  );
}

export function PortDefault(props: PortDefaultProps): ReactNode {
  const text = props.port.default;
  return text !== undefined && <DefaultFormula {...props} text={text} />;
}
