import { Button, Group, TextInput } from '@mantine/core';
import {
  type Affix,
  connect,
  formatEnd,
  groupKey,
  inputPorts,
  matchNames,
  outputPorts,
  type PortPair,
  proposeAffix,
} from '@rowloom/mapping';
import { type ReactNode, useMemo, useState } from 'react';
import { useAnalysed, useEditor } from '../editor.ts';
import type { WireProps } from './field-map.tsx';

/** The ways to link many ports at once. None replaces a link. */
export function LinkTools({ from, to }: Omit<WireProps, 'node'>): ReactNode {
  const editor = useEditor();
  const { analysis, project } = useAnalysed();
  const [outputs, inputs] = [outputPorts(analysis, from), inputPorts(analysis, groupKey(to))];
  const [offered, free] = useMemo(
    () => [outputs.map(({ name }) => name), inputs.flatMap((port) => (port.from ? [] : port.name))],
    [outputs, inputs],
  );
  const proposed = useMemo(() => proposeAffix(offered, free), [offered, free]);
  const [typed, setTyped] = useState<Affix>();
  const affix = typed ?? proposed;
  const matched = matchNames(offered, free, affix);
  const placed = inputs.flatMap(({ name: input, from: feeder }, at) => {
    const output = offered[at];
    return feeder || output === undefined ? [] : { output, input };
  });
  const link = (pairs: readonly PortPair[]): void =>
    editor.edit(({ links }) => {
      for (const { output, input } of pairs)
        links.push({
          from: formatEnd({ ...from, port: output }),
          to: formatEnd({ ...to, port: input }),
        });
    });
  return (
    <>
      <Group gap={4} grow>
        <Button
          variant="default"
          px={4}
          onClick={() => editor.edit((mapping) => connect(mapping, from, groupKey(to), project))}
        >
          Link by name
        </Button>
        <Button
          variant="default"
          px={4}
          disabled={placed.length === 0}
          onClick={() => link(placed)}
        >
          Link by position
        </Button>
      </Group>
      {free.length > 0 && (
        <Group gap={4} wrap="nowrap" align="end">
          {(['prefix', 'suffix'] as const).map((part) => (
            <TextInput
              key={part}
              flex={1}
              label={`Ignore ${part}`}
              spellCheck={false}
              value={affix[part]}
              onChange={(event) => setTyped({ ...affix, [part]: event.target.value })}
            />
          ))}
          <Button flex="none" disabled={matched.length === 0} onClick={() => link(matched)}>
            Link {matched.length}
          </Button>
        </Group>
      )}
    </>
  );
}
