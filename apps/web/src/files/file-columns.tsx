import { SimpleGrid, Switch } from '@mantine/core';
import {
  type FieldSettings,
  fieldSettings,
  freeName,
  placesOf,
  portNames,
  removePorts,
  typeOf,
} from '@rowloom/mapping';
import { familyOf } from '@rowloom/values';
import { Fragment, type ReactNode } from 'react';
import { useEditor } from '../designer/editor.ts';
import { AddButton } from '../fields/buttons.tsx';
import { Fold } from '../fields/section.tsx';
import { SettingInput } from '../fields/setting-input.tsx';
import type { ReadNode } from './use-file-format.ts';

export function FileNameSwitch({ node }: { node: ReadNode }): ReactNode {
  const editor = useEditor();
  const ports = node.columns.filter(({ fileName }) => fileName).map(({ name }) => name);
  const set = (isOn: boolean): void =>
    editor.editNode(node, (draft, mapping) =>
      isOn
        ? draft.columns.push({
            name: freeName('file_name', portNames(node)),
            type: 'string',
            fileName: true,
          })
        : removePorts(mapping, draft, ports),
    );
  return (
    <Switch
      label="The file's name as a port"
      checked={ports.length > 0}
      onChange={(event) => set(event.target.checked)}
    />
  );
}

/** What single columns say about the file: where they lie in a line, and how they write dates. */
export function FileColumns({ node, isFixed }: { node: ReadNode; isFixed: boolean }): ReactNode {
  const editor = useEditor();
  const stored = node.columns.filter(({ fileName }) => !fileName);
  const dates = stored.filter(({ type }) => familyOf(typeOf(type)) === 'date');
  const places = placesOf(stored);
  const set = (port: string, changed: FieldSettings): void =>
    editor.editNode(node, ({ columns }) =>
      Object.assign(columns.find(({ name }) => name === port) ?? {}, changed),
    );
  const add = (): void =>
    editor.editNode(node, ({ columns }) =>
      columns.push({ name: freeName('column', portNames(node)), type: 'string', width: 1 }),
    );
  return (
    <>
      {isFixed && (
        <Fold title="Places in a line" isSet>
          <SimpleGrid cols={3} spacing="xs" verticalSpacing={4} style={{ alignItems: 'center' }}>
            {['Port', 'Offset', 'Width'].map((title) => (
              <span key={title} className="hint" aria-hidden>
                {title}
              </span>
            ))}
            {stored.map(({ name, offset, width }, at) => (
              <Fragment key={name}>
                <span className="clipped">{name}</span>
                <SettingInput
                  aria-label={`Offset of ${name}`}
                  placeholder={String(places[at]?.offset)}
                  rule={fieldSettings.offset}
                  read={Number}
                  value={offset}
                  onCommit={(typed) => set(name, { offset: typed })}
                />
                <SettingInput
                  aria-label={`Width of ${name}`}
                  rule={fieldSettings.width}
                  read={Number}
                  value={width}
                  onCommit={(typed) => set(name, { width: typed })}
                />
              </Fragment>
            ))}
          </SimpleGrid>
          <AddButton label="Add a column" onClick={add} />
        </Fold>
      )}
      {dates.length > 0 && (
        <Fold title="Date formats" isSet={dates.some(({ dateFormat }) => dateFormat)}>
          {dates.map(({ name, dateFormat }) => (
            <SettingInput
              key={name}
              label={`Format of ${name}`}
              placeholder="Any usual one, or such as DD-MON-RR"
              rule={fieldSettings.dateFormat}
              value={dateFormat}
              onCommit={(typed) => set(name, { dateFormat: typed })}
            />
          ))}
        </Fold>
      )}
    </>
  );
}
