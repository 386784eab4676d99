import { Anchor, Autocomplete, Select } from '@mantine/core';
import { byFoldedName, type PortType } from '@rowloom/expression';
import {
  type ConnectionKind,
  fixedText,
  NOTICE_KINDS,
  type Notice,
  projectLayers,
  type ResolvedParameters,
  resolveParameters,
  taskValues,
} from '@rowloom/mapping';
import type { Diagnostic } from '@rowloom/values';
import { type ReactNode, useMemo } from 'react';
import { Link } from 'wouter';
import { CodeInput, type CodeInputProps } from '../../designer/code/code-input.tsx';
import { type FieldProps, Flag, Text } from '../../fields/optional.tsx';
import {
  pathOf,
  useConnectionKind,
  useConnectionNames,
  useOverview,
} from '../../shell/overview.ts';
import { useOutlined } from '../editor.ts';

export const WORKFLOW_ORIGIN = 'the workflow';

export function useWorkflowParameters(): ResolvedParameters {
  const { parameters } = useOutlined().workflow;
  const { scope } = useOverview();
  return useMemo(() => {
    const own = { origin: WORKFLOW_ORIGIN, parameters: parameters ?? [], from: 'project' } as const;
    return resolveParameters({ declared: [], layers: [own, ...projectLayers(scope)] });
  }, [parameters, scope]);
}

/** The names of the workflow's parameters that a task can set. */
export function useVariables(): string[] {
  const { parameters = [] } = useOutlined().workflow;
  return parameters.flatMap(({ name, type }) => (type === 'fragment' ? [] : name));
}

export function variableChoices(names: readonly string[]): { value: string; label: string }[] {
  return [...new Set(names)].filter(Boolean).map((value) => ({ value, label: `$$${value}` }));
}

interface CodeProps extends Pick<CodeInputProps, 'label' | 'value' | 'placeholder' | 'onChange'> {
  readonly isSql?: boolean;
  readonly problems?: readonly Diagnostic[];
  /** Those of a source, for its filter. Otherwise it can name the workflow's tasks. */
  readonly ports?: readonly PortType[];
}

export function Code({ isSql, problems = [], ports, ...input }: CodeProps): ReactNode {
  const { tasks } = useOutlined();
  const { functions } = useOverview().scope;
  const parameters = useWorkflowParameters();
  const reach = useMemo(
    () => ({
      ports: byFoldedName(ports ?? []),
      functions: byFoldedName(functions),
      parameters: new Map([
        ...parameters,
        ...taskValues(ports ? [] : tasks.map(({ task }) => task)),
      ]),
    }),
    [ports, functions, parameters, tasks],
  );
  return (
    <CodeInput
      language={isSql ? 'sql' : 'expression'}
      reach={reach}
      problems={problems.map((one) => ({
        ...one,
        fixes: one.fixes?.filter(({ kind }) => kind === 'text'),
      }))}
      onFix={(_, fix) => fix.kind === 'text' && input.onChange(fixedText(input.value, fix))}
      {...input}
    />
  );
}

/** A connection of the project, or a parameter that names one. */
export function ConnectionInput({
  kinds,
  value = '',
  onChange,
  ...look
}: FieldProps<string> & { kinds?: readonly ConnectionKind[] }): ReactNode {
  return (
    <Autocomplete
      {...look}
      data={useConnectionNames(kinds)}
      filter={({ options }) => options}
      value={value}
      onChange={(text) => onChange(text || undefined)}
    />
  );
}

export function FileSelect({
  kind,
  value,
  onChange,
  ...look
}: FieldProps<string> & { kind: 'mapping' | 'workflow'; clearable?: boolean }): ReactNode {
  const names = useOverview()[`${kind}s`];
  return (
    <div style={{ position: 'relative' }}>
      <Select
        {...look}
        searchable
        data={[...new Set([...names, value || []].flat())]}
        value={value || null}
        onChange={(name) => onChange(name ?? undefined)}
      />
      {value && (
        <Anchor
          component={Link}
          href={pathOf(kind, value)}
          fz={12}
          pos="absolute"
          top={2}
          right={0}
        >
          Open
        </Anchor>
      )}
    </div>
  );
}

interface NoticeProps<Given> {
  readonly notice: Given;
  onChange(notice: Given, field?: string): void;
}

export function NoticeFields({ notice, onChange }: NoticeProps<Notice>): ReactNode {
  const isMail = useConnectionKind(notice.connection) !== 'webhook';
  const bind = (
    key: 'to' | 'subject' | 'message',
  ): Pick<FieldProps<string>, 'value' | 'onChange'> => ({
    value: notice[key],
    onChange: (text) => onChange({ ...notice, [key]: text }, key),
  });
  return (
    <>
      <ConnectionInput
        label="Send through"
        placeholder="An e-mail or webhook connection"
        kinds={NOTICE_KINDS}
        value={notice.connection}
        onChange={(connection = '') => onChange({ ...notice, connection }, 'connection')}
      />
      {isMail && (
        <Text label="To" placeholder="Addresses, with commas between them" {...bind('to')} />
      )}
      <Text label="Subject" placeholder="What happened to which task" {...bind('subject')} />
      <Text
        label="Message"
        isCode
        placeholder="May mention $$NAME and $task.Status"
        {...bind('message')}
      />
    </>
  );
}

export function OptionalNotice({
  label,
  notice,
  onChange,
}: NoticeProps<Notice | undefined> & { label: string }): ReactNode {
  const [connection = ''] = useConnectionNames(NOTICE_KINDS);
  return (
    <>
      <Flag
        label={label}
        value={notice !== undefined}
        onChange={(isOn) => onChange(isOn ? { connection } : undefined)}
      />
      {notice && (
        <fieldset className="formula" aria-label={label} style={{ margin: 0 }}>
          <NoticeFields notice={notice} onChange={onChange} />
        </fieldset>
      )}
    </>
  );
}
