import { Select, Switch } from '@mantine/core';
import {
  canAppend,
  dateFormatsIn,
  FORMAT_KINDS,
  FORMAT_LABELS,
  fileFormatSchema,
  formatOfName,
  hasHeader,
  isFlat,
  isJson,
  NAME_SLOT,
  type TargetNode,
  writtenFormatOf,
} from '@rowloom/mapping';
import type { ReactNode } from 'react';
import { Section } from '../../../fields/section.tsx';
import { SettingInput } from '../../../fields/setting-input.tsx';
import { TimeZoneSelect } from '../../../shell/time-zone-select.tsx';
import { useAnalysed, useEditor, useProblems } from '../../editor.ts';
import { Option } from '../option.tsx';
import { FixedFields, OwnSpellings } from './column-fields.tsx';
import { FirstLines } from './first-lines.tsx';
import { DateFormatField, FlatFields, RareFlatFields } from './flat-fields.tsx';
import { useFormatEdit } from './format-edits.ts';
import './file-target.css';

export function FileNameFields({ node }: { node: TargetNode }): ReactNode {
  const editor = useEditor();
  return (
    <>
      <span className="hint">
        The name may have a date, as in sales_{'{YYYY-MM-DD}'}.csv, a $$PARAMETER, or a * for the
        value of a port.
      </span>
      {dateFormatsIn(node.table).length > 0 && (
        <TimeZoneSelect
          description="That of the date in the name."
          clearable
          value={node.nameTimeZone}
          onChange={(nameTimeZone) => editor.set(node, { nameTimeZone })}
        />
      )}
      {(node.table.includes(NAME_SLOT) || node.namePort !== undefined) && (
        <Select
          label="Port for the *"
          description="Each of its values gets a file. It is not written as a column."
          clearable
          searchable
          data={node.columns.map(({ name }) => name)}
          value={node.namePort ?? null}
          onChange={(namePort) => editor.set(node, { namePort: namePort ?? undefined })}
        />
      )}
    </>
  );
}

export function FileTargetFields({ node }: { node: TargetNode }): ReactNode {
  const bound = useAnalysed().analysis.nodes.get(node.name)?.bound;
  const named = bound?.kind === 'target' ? bound : node;
  const set = useFormatEdit(named);
  const format = writtenFormatOf(named);
  const { kind } = format;
  const isText = isFlat(kind) || isJson(kind);
  const props = { node: named, format };
  const [problem] = [...useProblems(node, 'format'), ...useProblems(node, 'append')];
  return (
    <>
      <Section title="File">
        <Select
          label="Format"
          data={FORMAT_KINDS.map((value) => ({ value, label: FORMAT_LABELS[value] }))}
          value={kind}
          error={problem?.message}
          onChange={(chosen) => chosen && set({ kind: chosen })}
        />
        {isFlat(kind) && <FlatFields {...props} />}
        {isJson(kind) && <DateFormatField {...props} />}
        {kind === 'excel' && (
          <SettingInput
            label="Sheet"
            placeholder="Sheet1"
            rule={fileFormatSchema.shape.sheet}
            value={format.sheet}
            onCommit={(sheet) => set({ sheet })}
          />
        )}
        {(isFlat(kind) || kind === 'excel') && (
          <Switch
            label="Header"
            description="The first line has the names of the columns."
            checked={hasHeader(format)}
            onChange={({ target: { checked } }) =>
              set({ header: checked === hasHeader({ kind }) ? undefined : checked })
            }
          />
        )}
        {(canAppend(kind) || node.append) && (
          <Option
            node={node}
            setting="append"
            label="Append"
            description="Adds to the file. Otherwise each run replaces it."
          />
        )}
        {(isText || format.gzip) && (
          <Switch
            label="Compress with gzip"
            checked={format.gzip === true}
            disabled={formatOfName(named.table).gzip}
            onChange={(event) => set({ gzip: event.target.checked || undefined })}
          />
        )}
        {!node.append && (
          <Option
            node={node}
            setting="allowMassDelete"
            label="Allow emptying"
            description="Lets an empty source replace a file that has rows."
          />
        )}
      </Section>
      {isText && <FirstLines node={node} />}
      {kind === 'fixed' && <FixedFields {...props} />}
      {isFlat(kind) && <RareFlatFields {...props} />}
      {isText && <OwnSpellings {...props} />}
    </>
  );
}
