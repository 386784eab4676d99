import { DEFAULT_DATE_FORMAT } from '@rowloom/expression';
import { type Mapping, MOST_ERRORS } from '@rowloom/mapping';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { Count, Flag, Text } from '../../fields/optional.tsx';
import { Section } from '../../fields/section.tsx';
import { useEditor } from '../editor.ts';

export function RunSettings(): ReactNode {
  const editor = useEditor();
  const { errorLimit, conversions } = useStore(editor.document.store, ({ content }) => content);
  const set = (changed: Partial<Mapping>, field?: string): void =>
    editor.edit((mapping) => Object.assign(mapping, changed), field);
  return (
    <Section title="Leniency">
      <Count
        label="Bad rows to allow"
        description="Unless a task or a run has an error limit of its own."
        placeholder="0"
        min={0}
        max={MOST_ERRORS}
        value={errorLimit}
        onChange={(limit) => set({ errorLimit: limit }, 'errorLimit')}
      />
      <Flag
        label="Convert as PowerCenter does"
        description="Text is cut to fit its port, and each run counts that."
        value={conversions !== undefined}
        onChange={(isOn) =>
          set({ conversions: isOn ? { dateFormat: DEFAULT_DATE_FORMAT } : undefined })
        }
      />
      {conversions && (
        <Text
          label="Format of dates in links"
          value={conversions.dateFormat}
          onChange={(text) =>
            set(
              { conversions: { dateFormat: text?.slice(0, 200) || DEFAULT_DATE_FORMAT } },
              'conversions',
            )
          }
        />
      )}
    </Section>
  );
}
