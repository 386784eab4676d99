import { Alert, Anchor, Button, Group, Modal, Stack, TextInput } from '@mantine/core';
import { typeOf } from '@rowloom/mapping';
import { familyOf, RowloomError, typedText } from '@rowloom/values';
import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { navigate } from 'wouter/use-browser-location';
import { describeError, type Outputs, problemOf, refreshAll, trpc } from '../api.ts';
import { Section } from '../fields/section.tsx';
import { Value } from '../parameters/shown.tsx';
import { startOf } from '../runs/run-status.tsx';
import { startRun } from '../runs/use-latest-run.ts';
import { openDialog } from '../shell/dialogs.tsx';
import { pathOf } from '../shell/overview.ts';

export type SavedValue = Outputs['state']['values'][number];

const WITHOUT: Record<SavedValue['kind'], string> = {
  watermark:
    'Once it is cleared, the next run reads all rows. A later value makes runs pass over the rows before it.',
  refresh: 'It is in UTC. Once it is cleared, the next run is a full one.',
  variable: 'Once it is cleared, the next run starts from the value in its file.',
  sequence: 'It is the next value. A load still starts above a later value in its own database.',
};

export function titleOf({ kind, label }: SavedValue): string {
  if (kind === 'sequence') return `Sequence ${label}`;
  return kind === 'watermark' ? `Watermark ${label}` : label;
}

export function fullTitleOf(saved: SavedValue): string {
  return saved.owner === 'shared' ? titleOf(saved) : `${titleOf(saved)} of ${saved.owner}`;
}

function Failure({ error }: { error: unknown }): ReactNode {
  return error ? (
    <Alert color="red" p="xs">
      {describeError(error)}
    </Alert>
  ) : null;
}

function Editing({ saved, onClose }: { saved: SavedValue; onClose(): void }): ReactNode {
  const { name, kind, type, value } = saved;
  const [text, setText] = useState(value ?? '');
  const onSuccess = (): Promise<void> => refreshAll().then(onClose);
  const { mutate, error, isPending, variables, reset } = useMutation(
    trpc.state.set.mutationOptions({ onSuccess, onError() {} }),
  );
  return (
    <Section title="Value">
      <Group gap="xs" wrap="nowrap">
        <TextInput
          aria-label="Value"
          flex={1}
          data-autofocus
          classNames={{ input: 'mono' }}
          placeholder={type}
          value={text}
          onChange={(event) => {
            reset();
            setText(event.target.value);
          }}
        />
        <Button
          disabled={text.trim() === '' || text === value}
          loading={isPending}
          onClick={() => mutate({ name, value: text })}
        >
          Save
        </Button>
        <Button
          variant="default"
          disabled={value === null}
          onClick={() => mutate({ name, value: null })}
        >
          Clear
        </Button>
      </Group>
      <span className="hint">{WITHOUT[kind]}</span>
      <Failure error={error} />
      {error && problemOf(error).code === 'guard' && (
        <Button color="red.8" ml="auto" onClick={() => mutate({ ...variables, force: true })}>
          Change anyway
        </Button>
      )}
    </Section>
  );
}

function checkBound(label: string, text: string | undefined, saved: SavedValue): void {
  const type = typeOf(saved.type);
  if (text === undefined || typedText(text, type) !== undefined) return;
  const wanted =
    familyOf(type) === 'number' ? 'a number' : 'a time such as 2024-05-01 or 2024-05-01 13:30:00';
  throw new RowloomError('bad-range', `${label} is ${text}, which is not ${wanted}.`);
}

function Backfilling({ saved, onClose }: { saved: SavedValue; onClose(): void }): ReactNode {
  const [range, setRange] = useState<{ from?: string; to?: string }>({});
  const { mutate, error, isPending } = useMutation({
    async mutationFn() {
      checkBound('From', range.from, saved);
      checkBound('To', range.to, saved);
      return startRun({
        ...saved.runs,
        choices: { backfill: { ...range, watermark: saved.name } },
      });
    },
    onError() {},
    onSuccess({ runId }) {
      onClose();
      navigate(pathOf('run', runId));
    },
  });
  const field = (end: 'from' | 'to', label: string, placeholder: string): ReactNode => (
    <TextInput
      label={label}
      flex={1}
      placeholder={placeholder}
      classNames={{ input: 'mono' }}
      value={range[end] ?? ''}
      onChange={(event) => setRange({ ...range, [end]: event.target.value || undefined })}
    />
  );
  return (
    <Section title="Backfill">
      <Group gap="xs" align="flex-end" wrap="nowrap">
        {field('from', 'From', 'The start')}
        {field('to', 'To', 'The end')}
        <Button
          variant="default"
          disabled={!range.from && !range.to}
          loading={isPending}
          onClick={() => mutate()}
        >
          Backfill
        </Button>
      </Group>
      <span className="hint">
        Runs the {saved.runs.kind} {saved.runs.name} on the rows of this range. The watermark stays
        as it is.
      </span>
      <Failure error={error} />
    </Section>
  );
}

function History({ saved, onClose }: { saved: SavedValue; onClose(): void }): ReactNode {
  const { name, kind } = saved;
  // The values that runs draw from a sequence are not logged.
  const [title, none] =
    kind === 'sequence' ? ['Changes by hand', 'None yet.'] : ['History', 'It has not changed yet.'];
  const { data: changes = [] } = useQuery(trpc.state.changes.queryOptions({ name }));
  return (
    <Section title={title}>
      {changes.length === 0 && <span className="hint">{none}</span>}
      <div style={{ maxHeight: 240, overflow: 'auto' }}>
        <table className="facts">
          <tbody>
            {[...changes.entries()].map(([position, { at, before, after, runId }]) => (
              <tr key={position}>
                <td className="hint">{startOf({ startedAt: at })}</td>
                <td>
                  <Value value={before} absent="none" /> → <Value value={after} absent="none" />
                </td>
                <td>
                  {runId ? (
                    <Anchor component={Link} href={pathOf('run', runId)} fz={12} onClick={onClose}>
                      by a run
                    </Anchor>
                  ) : (
                    'by hand'
                  )}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Section>
  );
}

export function openSavedValue(saved: SavedValue): void {
  openDialog((close) => (
    <Modal opened title={fullTitleOf(saved)} size={680} onClose={close}>
      <Stack gap="md">
        <Editing saved={saved} onClose={close} />
        {saved.kind === 'watermark' && <Backfilling saved={saved} onClose={close} />}
        <History saved={saved} onClose={close} />
      </Stack>
    </Modal>
  ));
}
