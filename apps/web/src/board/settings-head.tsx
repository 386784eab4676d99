import { nameProblem, nameSchema } from '@rowloom/mapping';
import type { ReactNode } from 'react';
import { NameInput } from '../fields/name-input.tsx';
import { OnlyFor } from '../team/rights.tsx';
import { type Look, Tile } from './card.tsx';

const NAME_STYLE = {
  input: { height: 22, minHeight: 22, fontFamily: 'inherit', fontSize: 13, fontWeight: 600 },
};

interface SettingsHeadProps {
  readonly what: 'node' | 'task';
  readonly look: Look;
  readonly kind: string;
  readonly name: string;
  readonly others: readonly string[];
  /** Buttons. */
  readonly children: ReactNode;
  onRename(name: string): void;
}

export function SettingsHead(props: SettingsHeadProps): ReactNode {
  const { what, look, kind, name, others, children, onRename } = props;
  return (
    <div className="inspector-head">
      <Tile look={look} size={30} />
      <div style={{ flex: 1, minWidth: 0 }}>
        <NameInput
          label={`Name of the ${what}`}
          value={name}
          check={(typed) => nameProblem(nameSchema, typed, others)}
          onCommit={onRename}
          styles={NAME_STYLE}
        />
        <div className="hint clipped" style={{ paddingLeft: 7, fontSize: 11, lineHeight: 1.2 }}>
          {kind}
        </div>
      </div>
      <OnlyFor least="designer">{children}</OnlyFor>
    </div>
  );
}
