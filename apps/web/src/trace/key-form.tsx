import { Button, Group, Select, TextInput } from '@mantine/core';
import { type RowQuestion, sourcesOf } from '@rowloom/mapping';
import { type FormEvent, type ReactNode, useState } from 'react';
import { useAnalysed, useView } from '../designer/editor.ts';

/** Asks for the key of a source row or, of a source without one, for the value of any column. */
export function KeyForm({ onAsk }: { onAsk(question: RowQuestion): void }): ReactNode {
  const sources = sourcesOf(useAnalysed().analysis).filter(({ columns }) => columns.length > 0);
  const selected = useView(({ selection }) => selection.nodes[0]);
  const [chosen, choose] = useState<{ source?: string; port?: string }>({ source: selected });
  const [typed, setTyped] = useState<ReadonlyMap<string, string>>(new Map());
  const source =
    sources.find(({ name }) => name === chosen.source) ??
    sources.find(({ auxiliary }) => !auxiliary) ??
    sources[0];
  if (!source)
    return <span className="trace-key hint">Click a row of the preview to follow it.</span>;
  const names = source.columns.map(({ name }) => name);
  const keys = source.columns.flatMap(({ name, key }) => (key ? name : []));
  const ports =
    keys.length > 0 ? keys : [names.find((name) => name === chosen.port) ?? names[0] ?? ''];
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    const given = ports.flatMap((port) =>
      typed.get(port) ? [[port, typed.get(port) === 'NULL' ? null : typed.get(port)]] : [],
    );
    if (given.length > 0) onAsk({ node: source.name, key: Object.fromEntries(given) });
  };
  return (
    <form className="trace-key" aria-label="Source key" onSubmit={submit}>
      {sources.length > 1 && (
        <Select
          aria-label="Source of the row"
          data={sources.map(({ name }) => name)}
          value={source.name}
          onChange={(name) => choose({ source: name ?? undefined })}
        />
      )}
      <Group gap={6} align="end">
        {keys.length === 0 && (
          <Select
            aria-label="Column to look in"
            flex={1}
            searchable
            limit={100}
            data={names}
            value={ports[0]}
            onChange={(port) => choose({ ...chosen, port: port ?? undefined })}
          />
        )}
        {ports.map((port, at) => (
          <TextInput
            key={port}
            flex="1 0 90px"
            aria-label={`Follow the row with ${port}`}
            placeholder={port}
            data-first={at === 0 || undefined}
            value={typed.get(port) ?? ''}
            onChange={({ target }) => setTyped(new Map(typed).set(port, target.value))}
          />
        ))}
        <Button type="submit" variant="default">
          Follow
        </Button>
      </Group>
    </form>
  );
}
