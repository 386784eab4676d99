import {
  freeName,
  generatedKeyPort,
  type NormalizerNode,
  occurrencePort,
  portNames,
} from '@rowloom/mapping';
import type { ReactNode } from 'react';
import { AddButton } from '../../fields/buttons.tsx';
import { Section } from '../../fields/section.tsx';
import { assignAt, useEditor } from '../editor.ts';
import { PortName, RemovePort } from '../inspector/port-lists.tsx';
import { PortPicker } from '../inspector/port-select.tsx';
import { Option } from './option.tsx';
import { WholeNumber } from './whole-number.tsx';

export function NormalizerForm({ node }: { node: NormalizerNode }): ReactNode {
  const editor = useEditor();
  const [first] = node.fields;
  const add = (): void =>
    editor.editNode(node, ({ fields }) =>
      fields.push({ name: freeName('field', portNames(node)), occurrences: [] }),
    );
  return (
    <>
      <Section title="Repeated fields" actions={<AddButton label="Add field" onClick={add} />}>
        {[...node.fields.entries()].map(([index, { name, occurrences }]) => (
          <div key={index} className="formula">
            <div className="port-row" style={{ gridTemplateColumns: '1fr' }}>
              <PortName node={node} name={name} />
              <RemovePort node={node} name={name} />
            </div>
            <PortPicker
              label={`Occurrences of ${name}`}
              placeholder="Its occurrences, in order"
              ports={node.inputs}
              value={occurrences}
              onChange={(ports) =>
                editor.editNode(node, ({ fields }) =>
                  assignAt(fields, index, { occurrences: ports }),
                )
              }
            />
            {occurrences.length > 0 && (
              <span className="group-note hint">
                {occurrencePort(name)} says which one a row has, from 1 to {occurrences.length}.
              </span>
            )}
          </div>
        ))}
        <span className="hint">
          One row comes out for each occurrence. The other input ports are repeated in each.
        </span>
      </Section>
      {first && (
        <Section title="Generated key">
          <span className="hint">{generatedKeyPort(first.name)} numbers the arriving rows.</span>
          <WholeNumber node={node} setting="start" label="Start" placeholder="1" />
          <Option
            node={node}
            setting="reset"
            label="Start again in each run"
            description="Otherwise it goes on from where the last run ended."
          />
        </Section>
      )}
    </>
  );
}
