import { Button, Text, Textarea } from '@mantine/core';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import type { Command } from '../../commands/registry.ts';
import { Section } from '../../fields/section.tsx';
import { useOverview } from '../../shell/overview.ts';
import { useEditor } from '../editor.ts';
import { Parameters } from './parameters.tsx';
import { RunSettings } from './run-settings.tsx';

export function MappingSettings({ commands }: { commands: readonly Command[] }): ReactNode {
  const editor = useEditor();
  const description = useStore(editor.document.store, (state) => state.content.description);
  const describe = (text: string): void =>
    editor.edit(
      (mapping) => Object.assign(mapping, { description: text || undefined }),
      'description',
    );
  return (
    <div className="inspector-body">
      <Textarea
        label={`Description of the ${editor.kind}`}
        autosize
        minRows={2}
        value={description ?? ''}
        onChange={(event) => describe(event.target.value)}
      />
      <Parameters />
      <Section title="Understand">
        {commands.map(
          ({ label, icon: Sign, isAvailable, run }) =>
            (isAvailable?.() ?? true) && (
              <Button
                key={label}
                variant="default"
                justify="start"
                leftSection={Sign && <Sign size={15} />}
                onClick={() => run()}
              >
                {label}
              </Button>
            ),
        )}
      </Section>
      {useOverview().demoDay !== undefined && /^emp_type[12]$/.test(editor.name) && (
        <Section title="Try the demo">
          <Text component="ol" size="xs" lh={1.7} m={0} pl={18}>
            <li>
              Press <b>Run</b> to load the dimension.
            </li>
            <li>
              Press <b>Next day</b> to change the source.
            </li>
            <li>The preview now flags what would change.</li>
            <li>
              Press <b>Run</b> again, then open <b>Table rows</b>.
            </li>
          </Text>
        </Section>
      )}
      {editor.kind === 'mapping' && <RunSettings />}
      <Section title="On the canvas">
        <Text component="ul" size="xs" c="dimmed" lh={1.7} m={0} pl={18}>
          <li>Click a node or a router group to see its rows.</li>
          <li>Drag from a node's right-hand dot to wire it.</li>
          <li>Click a wire to map its ports.</li>
          <li>Drag with Shift to select several nodes.</li>
          <li>Press Delete to remove what is selected.</li>
        </Text>
      </Section>
    </div>
  );
}
