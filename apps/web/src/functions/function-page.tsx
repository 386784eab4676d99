import { Stack, Textarea } from '@mantine/core';
import { renamePortIn } from '@rowloom/expression';
import {
  checkFunction,
  type FunctionFile,
  fixedText,
  freeName,
  nameProblem,
  portNameSchema,
  userFunctionOf,
} from '@rowloom/mapping';
import { formatType } from '@rowloom/values';
import { IconX } from '@tabler/icons-react';
import { type ReactNode, useMemo } from 'react';
import { useStore } from 'zustand';
import { CodeInput } from '../designer/code/code-input.tsx';
import { assignAt } from '../designer/editor.ts';
import type { Document } from '../documents/document.ts';
import { DocumentBanner } from '../documents/document-banner.tsx';
import { DocumentControls, UnopenedPage } from '../documents/document-controls.tsx';
import { FUNCTIONS } from '../documents/open-documents.ts';
import { useDocument } from '../documents/shelf.ts';
import { AddButton } from '../fields/buttons.tsx';
import { NameInput } from '../fields/name-input.tsx';
import { Section } from '../fields/section.tsx';
import { TypeInput } from '../fields/type-input.tsx';
import { useOverview } from '../shell/overview.ts';
import { Page } from '../shell/page.tsx';
import { Banner, IconButton } from '../shell/parts.tsx';
import { FunctionTrial } from './function-trial.tsx';

function ParameterList({ document }: { document: Document<FunctionFile> }): ReactNode {
  const parameters = useStore(document.store, (state) => state.content.parameters);
  const names = parameters.map(({ name }) => name);
  const add = (): void =>
    document.edit((draft) =>
      draft.parameters.push({ name: freeName('value', names), type: 'string' }),
    );
  const rename = (index: number, from: string, to: string): void =>
    document.edit((draft) => {
      assignAt(draft.parameters, index, { name: to });
      draft.expression = renamePortIn(draft.expression, from, to);
    });
  return (
    <Section title="Parameters" actions={<AddButton label="Add parameter" onClick={add} />}>
      {[...parameters.entries()].map(([index, { name, type }]) => (
        <div key={index} className="port-row">
          <NameInput
            label={`Name of ${name}`}
            value={name}
            check={(to) => nameProblem(portNameSchema, to, names.toSpliced(index, 1))}
            onCommit={(to) => rename(index, name, to)}
          />
          <TypeInput
            port={name}
            value={type}
            onCommit={(typed) =>
              typed && document.edit((draft) => assignAt(draft.parameters, index, { type: typed }))
            }
          />
          <IconButton
            icon={IconX}
            label={`Remove ${name}`}
            onClick={() => document.edit((draft) => draft.parameters.splice(index, 1))}
          />
        </div>
      ))}
    </Section>
  );
}

interface FunctionEditorProps {
  readonly name: string;
  readonly document: Document<FunctionFile>;
  readonly readError: unknown;
}

function FunctionEditor({ name, document, readError }: FunctionEditorProps): ReactNode {
  const content = useStore(document.store, (state) => state.content);
  const saved = useOverview().scope.functions;
  const subject = useMemo(() => userFunctionOf(name, content), [name, content]);
  const functions = useMemo(
    () => [...saved.filter((one) => one.name !== name), subject],
    [saved, name, subject],
  );
  const { reach, type, diagnostics } = useMemo(
    () => checkFunction(subject, functions),
    [subject, functions],
  );
  const set = (changed: Partial<FunctionFile>, field?: string): void =>
    document.edit((draft) => Object.assign(draft, changed), field);
  const general = diagnostics.find(({ field }) => field === undefined);
  return (
    <Page
      title={`:UDF.${name}`}
      status={<DocumentControls kind="function" name={name} document={document} />}
    >
      <DocumentBanner document={document} readError={readError} kind="function" name={name} />
      {general && <Banner severity="error">{general.message}</Banner>}
      <div className="page-body">
        <Stack maw={640} mx="auto" gap="md">
          <Textarea
            label="Description"
            description="The editor shows it wherever the function is offered."
            autosize
            value={content.description ?? ''}
            onChange={(event) =>
              set({ description: event.target.value || undefined }, 'description')
            }
          />
          <ParameterList document={document} />
          <Section
            title="Expression"
            actions={type && <span className="hint mono">{formatType(type)}</span>}
          >
            <CodeInput
              label="Expression of the function"
              language="expression"
              value={content.expression}
              reach={reach}
              problems={diagnostics.filter(({ field }) => field !== undefined)}
              onChange={(expression) => set({ expression }, 'expression')}
              onFix={(_, fix) =>
                fix.kind === 'text' && set({ expression: fixedText(content.expression, fix) })
              }
            />
          </Section>
          <Section title="Try it">
            <FunctionTrial subject={subject} content={content} functions={functions} />
          </Section>
        </Stack>
      </div>
    </Page>
  );
}

export function FunctionPage({ name }: { name: string }): ReactNode {
  const { document, error } = useDocument(FUNCTIONS, name);
  return document ? (
    <FunctionEditor name={name} document={document} readError={error} />
  ) : (
    <UnopenedPage name={name} error={error} />
  );
}
