import { Button, Stepper } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { DATABASE_KINDS, emptyMapping, freeName, type TemplateOptions } from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';
import { type ReactNode, useState } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { client, describeError } from '../api.ts';
import { openDialog } from '../shell/dialogs.tsx';
import { FormDialog, isFilledIn } from '../shell/form-dialog.tsx';
import { pathOf, useConnectionNames, useOverview } from '../shell/overview.ts';
import { optionsFor, suggestions } from './wizard/answers.ts';
import { ChangesStep } from './wizard/changes-step.tsx';
import { type DimensionAnswer, DimensionsStep, dimensionUses } from './wizard/dimensions-step.tsx';
import { HistoryStep } from './wizard/history-step.tsx';
import { withProposals } from './wizard/proposals.ts';
import { type Start, StartChoice, stepsOf } from './wizard/start-choice.tsx';
import { NO_TABLE, useChosenTable } from './wizard/table-choice.tsx';
import { type Tables, TablesStep } from './wizard/tables-step.tsx';
import { inWizardWords } from './wizard/wording.ts';

function NewMappingDialog({ first, onClose }: { first?: Start; onClose(): void }): ReactNode {
  const { mappings, workflows, scope } = useOverview();
  const [at, setAt] = useState(0);
  const databases = useConnectionNames(DATABASE_KINDS);
  const folders = useConnectionNames(['file']);
  const [start, setStart] = useState(first ?? (databases.length > 0 ? 'scd2' : 'copy'));
  const [given, setTables] = useState({ source: NO_TABLE, target: NO_TABLE });
  const tables = withProposals(given, start, databases, folders);
  const [answered, setAnswered] = useState<TemplateOptions>({});
  const [dimensions, setDimensions] = useState<readonly DimensionAnswer[]>([
    { id: 1, table: NO_TABLE, key: [] },
  ]);
  const [source, target] = [useChosenTable(tables.source, true), useChosenTable(tables.target)];
  const options = { ...suggestions(source, target), ...answered };
  const set = (changed: TemplateOptions): void => setAnswered({ ...answered, ...changed });
  const steps = stepsOf(start);

  const refuse = (problem: string): never => {
    const { message, step: place } = inWizardWords(problem);
    if (place && steps.includes(place)) setAt(steps.indexOf(place));
    throw new RowloomError('template', message);
  };
  const create = async (name: string): Promise<void> => {
    if (start === 'empty') await client.mappings.create.mutate({ name, content: emptyMapping() });
    else {
      const unanswered = dimensions.some(({ table, into }) => !table.text || !into);
      if (start === 'fact' && unanswered)
        refuse('Choose the table and the column of each --dimension.');
      const notes = await client.mappings.createFromTemplate
        .mutate({
          ...optionsFor(start, options),
          name,
          kind: start,
          source: source.address,
          sourceFile: tables.source.format,
          target: target.address,
          createTarget: !target.exists,
          dimensions: start === 'fact' ? dimensionUses(dimensions, scope.connections) : undefined,
        })
        .catch((error) => refuse(describeError(error)));
      for (const message of notes)
        notifications.show({ color: 'yellow', message, autoClose: 15_000 });
    }
    navigate(pathOf('mapping', name));
  };
  const chooseTables = (chosen: Tables): void => {
    if (chosen.source === tables.source) {
      const isChosen = given.target.isChosen || chosen.target.text !== tables.target.text;
      setTables({ ...given, target: { ...chosen.target, isChosen } });
    } else {
      setAnswered({});
      setTables({ ...given, source: chosen.source });
    }
  };
  const props = start !== 'empty' && { kind: start, source, target, options, set };
  const step = steps[at];
  const buttons = step && (
    <>
      <Button variant="default" disabled={at === 0} onClick={() => setAt(at - 1)}>
        Back
      </Button>
      <Button
        variant="default"
        // The first button that submits is the one that Enter presses.
        type={at === steps.length - 1 ? 'button' : 'submit'}
        disabled={at === steps.length - 1}
        onClick={(event) => {
          event.preventDefault();
          if (isFilledIn(event)) setAt(at + 1);
        }}
      >
        Next
      </Button>
    </>
  );
  return (
    <FormDialog
      title="New mapping"
      verb="Create"
      proposedName={
        start !== 'empty' && tables.target.text
          ? freeName(`load_${tables.target.text}`, [...mappings, ...workflows])
          : undefined
      }
      taken={[...mappings, ...workflows]}
      extra={buttons}
      onSubmit={create}
      onClose={onClose}
    >
      <StartChoice
        start={start}
        onChange={(chosen) => {
          setStart(chosen);
          setAt(0);
          setAnswered(answered.key ? { key: answered.key } : {});
        }}
      />
      {props && (
        <>
          <Stepper
            size="xs"
            iconSize={22}
            my={6}
            active={at}
            allowNextStepsSelect={false}
            onStepClick={setAt}
          >
            {steps.map((label) => (
              <Stepper.Step key={label} label={label} />
            ))}
          </Stepper>
          {step === 'Tables' && <TablesStep {...props} tables={tables} onChange={chooseTables} />}
          {step === 'Changes' && <ChangesStep {...props} />}
          {step === 'History' && <HistoryStep {...props} />}
          {step === 'Dimensions' && (
            <DimensionsStep {...props} answers={dimensions} onChange={setDimensions} />
          )}
        </>
      )}
    </FormDialog>
  );
}

export function openNewMappingDialog(): void {
  openDialog((close) => <NewMappingDialog first="empty" onClose={close} />);
}

export function openWizard(): void {
  openDialog((close) => <NewMappingDialog onClose={close} />);
}
