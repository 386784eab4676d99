import {
  freeName,
  keyOfParameter,
  nameProblem,
  type ParameterSetting,
  parameterNameSchema,
  type ResolvedParameters,
  TEXT_USES,
} from '@rowloom/mapping';
import { IconX } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { assignAt } from '../designer/editor.ts';
import { AddButton, EditButton } from '../fields/buttons.tsx';
import { NameInput } from '../fields/name-input.tsx';
import { Section } from '../fields/section.tsx';
import { TypeInput } from '../fields/type-input.tsx';
import { Value } from './shown.tsx';
import { ValueInput } from './value-input.tsx';

type Declared = Omit<ParameterSetting, 'aggregation'>;

interface DeclarationsProps<Setting extends Declared> {
  readonly title?: string;
  readonly addLabel?: string;
  readonly parameters: readonly Setting[] | undefined;
  /** With the values that hold where they are shown. */
  readonly resolved: ResolvedParameters;
  /** The origin that says no more than the field does. */
  readonly origin: string;
  edit(change: (file: { parameters?: Declared[] }) => void, field?: string): void;
  rename(from: string, to: string): void;
  /** Stands between the button and the removal, which it may do later or not at all. */
  onRemove?(name: string, remove: () => void): void;
  /** Settings that only this kind of file has. */
  extra?(parameter: Setting, set: (changed: Partial<Setting>) => void): ReactNode;
}

function Outcome({
  name,
  value,
  resolved,
  origin,
}: Declared & Pick<DeclarationsProps<Declared>, 'resolved' | 'origin'>): ReactNode {
  const found = resolved.get(keyOfParameter(name));
  if (found?.problem)
    return (
      <span className="hint" style={{ color: 'var(--danger)' }}>
        {found.problem}
      </span>
    );
  const isGuess = [...(found?.needs ?? [])].some((key) => resolved.get(key)?.origin === 'Rowloom');
  if (!found?.origin || (found.origin === origin && found.value === value)) return null;
  return (
    <span className="hint" style={{ overflowWrap: 'anywhere' }}>
      {isGuess ? 'Before a first run' : 'Now'} <Value value={found.value} />
      {found.origin !== origin && `, from ${found.origin}`}
    </span>
  );
}

/** The parameters that a file declares. */
export function Declarations<Setting extends Declared>(
  props: DeclarationsProps<Setting>,
): ReactNode {
  const { title = 'Parameters', addLabel = 'Add parameter' } = props;
  const { parameters = [], edit, rename, onRemove, extra } = props;
  const names = parameters.map(({ name }) => name);
  const add = (): void =>
    edit((file) => {
      file.parameters = [...parameters, { name: freeName('NAME', names), type: 'string' }];
    });
  const row = (parameter: Setting, index: number): ReactNode => {
    const { name, type, value } = parameter;
    const set = (changed: Partial<Declared>, field?: string): void =>
      edit((file) => assignAt(file.parameters ?? [], index, changed), field);
    const remove = (): void =>
      edit((file) => {
        file.parameters = parameters.length > 1 ? parameters.toSpliced(index, 1) : undefined;
      });
    const bare = (typed: string): string => typed.replace(/^\$\$/, '');
    return (
      <div key={index} className="formula">
        <div className="port-row">
          <NameInput
            label={`Name of $$${name}`}
            value={`$$${name}`}
            check={(to) => nameProblem(parameterNameSchema, bare(to), names.toSpliced(index, 1))}
            onCommit={(to) => rename(name, bare(to))}
          />
          <TypeInput
            port={`$$${name}`}
            value={type}
            others={TEXT_USES}
            onCommit={(typed) => typed && set({ type: typed })}
          />
          <EditButton
            icon={IconX}
            label={`Remove $$${name}`}
            onClick={() => (onRemove ? onRemove(name, remove) : remove())}
          />
        </div>
        <ValueInput
          name={name}
          value={value}
          otherwise="No value. Type one without quotes"
          onChange={(typed) => set({ value: typed }, `parameters.${name}`)}
        />
        {extra?.(parameter, set)}
        <Outcome {...parameter} resolved={props.resolved} origin={props.origin} />
      </div>
    );
  };
  return (
    <Section title={title} actions={<AddButton label={addLabel} onClick={add} />}>
      {parameters.map(row)}
    </Section>
  );
}
