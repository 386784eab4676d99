import { MOST_SECONDS, type Task } from '@rowloom/mapping';
import { type Element, Settings } from '../element.ts';
import { portName } from '../instance.ts';
import { bareName } from '../parameters.ts';
import { isSecret } from '../passwords.ts';
import type { Draft, Header } from './draft.ts';
import { commandOf, noticeOf } from './messages.ts';
import { minutesOf } from './schedule.ts';
import { sessionTask } from './session-task.ts';
import { workletTask } from './worklet-task.ts';

const EVENT = 'User Defined Event';

/** A Decision without a condition, which keeps its workflow from running until a person has dealt with it. */
function marked(header: Header, what: string, definition: Element | undefined, draft: Draft): Task {
  const settings = new Settings(definition).entries().map(([label, value]) => `${label}: ${value}`);
  draft.check(header.name, `${what} cannot run in Rowloom. Put another task in its place.`);
  return {
    kind: 'decision',
    ...header,
    description: [what, header.description ?? [], settings].flat(2).join('\n'),
    condition: '',
  };
}

function timerOf(timer: Element | undefined, header: Header): Task | undefined {
  if (timer?.get('TIMERTYPE') !== 'START_RELATIVE_TO_PREVIOUSTASK') return undefined;
  const delay = timer.first('RECURRING');
  const seconds = delay ? minutesOf(delay) * 60 + delay.number('SECONDS') : 0;
  return seconds <= MOST_SECONDS ? { kind: 'timer', ...header, seconds } : undefined;
}

/** The wait for an event is a link from the one task that raises it. */
function eventWait(event: string | undefined, header: Header, draft: Draft): Task | undefined {
  const [raiser, ...others] = draft.definition.all('TASKINSTANCE').filter((one) => {
    const task = draft.find('TASK', one.get('TASKNAME'), one.is('REUSABLE'));
    return one.get('TASKTYPE') === 'Event Raise' && event && new Settings(task).says(EVENT, event);
  });
  if (!raiser || others.length > 0 || header.anyLink) return undefined;
  draft.links.push({ from: portName(raiser.name), to: header.name });
  return { kind: 'decision', ...header, condition: 'TRUE' };
}

function plainTask(
  definition: Element,
  instance: Element,
  header: Header,
  draft: Draft,
): Task | undefined {
  const settings = new Settings(definition, instance);
  const [file, control] = [settings.get('Filewatch name'), settings.get('Control Option') ?? ''];
  switch (definition.get('TYPE')) {
    case 'Command':
      return commandOf(instance.first('VALUEPAIR') ? instance : definition, header, draft);
    case 'Timer':
      return timerOf(definition.first('TIMER'), header);
    case 'Event Raise':
      return { kind: 'decision', ...header, condition: 'TRUE' };
    case 'Email':
      return { kind: 'notification', ...header, notice: noticeOf(settings, header.name, draft) };
    case 'Decision':
      return { kind: 'decision', ...header, condition: settings.get('Decision Name') ?? 'TRUE' };
    case 'Assignment': {
      const pairs = definition.inOrder('VALUEPAIR', 'EXECORDER');
      return {
        kind: 'assignment',
        ...header,
        assignments: pairs.map((pair) => ({
          variable: bareName(pair.name),
          expression:
            isSecret(pair.name) && pair.get('VALUE').includes("'") ? '' : pair.get('VALUE'),
        })),
      };
    }
    case 'Event Wait': {
      const connection = draft.tools.harvest.fileConnection;
      return file
        ? {
            kind: 'waitForFile',
            ...header,
            connection,
            file: draft.tools.harvest.filePlaces.of(file, true),
            remove: settings.isOn('Delete Filewatch File'),
          }
        : eventWait(settings.get(EVENT), header, draft);
    }
    case 'Control':
      return /^(?:fail|abort)/i.test(control)
        ? {
            kind: 'decision',
            ...header,
            mayFail: /\bme$/i.test(control) ? header.mayFail : undefined,
            condition: `ABORT('${control.replaceAll("'", '')}')`,
          }
        : undefined;
    default:
      return undefined;
  }
}

export function convertTask(instance: Element, draft: Draft): Task {
  const type = instance.get('TASKTYPE');
  const tag = ['Session', 'Worklet'].includes(type) ? type.toUpperCase() : 'TASK';
  const definition = draft.find(tag, instance.get('TASKNAME'), instance.is('REUSABLE'));
  const header: Header = {
    name: portName(instance.name),
    description: instance.description ?? definition?.description,
    disabled: instance.get('ISENABLED') === 'NO' || undefined,
    anyLink: instance.get('TREAT_INPUTLINK_AS_AND') === 'NO' || undefined,
    mayFail: instance.get('FAIL_PARENT_IF_INSTANCE_FAILS') === 'NO' || undefined,
    mustRun: instance.is('FAIL_PARENT_IF_INSTANCE_DID_NOT_RUN') || undefined,
  };
  if (type === 'Start') return { kind: 'decision', ...header, condition: 'TRUE' };
  if (!definition) return marked(header, 'A task that the export lacks', definition, draft);
  if (tag === 'SESSION') return sessionTask(definition, instance, header, draft);
  if (tag === 'TASK')
    return (
      plainTask(definition, instance, header, draft) ??
      marked(header, `A task of the type ${type}`, definition, draft)
    );
  return workletTask(definition, instance, header, draft);
}
