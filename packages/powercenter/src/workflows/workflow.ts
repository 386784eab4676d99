import {
  FOLLOW_RENAME,
  FORMAT_VERSION,
  findingText,
  type TaskLink,
  type Workflow,
} from '@rowloom/mapping';
import { type Element, Settings } from '../element.ts';
import { portName } from '../instance.ts';
import { layoutOf } from '../layout.ts';
import { bareName, firstValue } from '../parameters.ts';
import { folderOf } from '../repository.ts';
import { valueType } from '../types.ts';
import { Draft, type Tools } from './draft.ts';
import { scheduleOf } from './schedule.ts';
import { PARAMETER_FILE } from './session-task.ts';
import { convertTask } from './tasks.ts';

/** In PowerCenter a link without a condition is followed after a failure too. */
function linksOf(definition: Element): TaskLink[] {
  const canFail = (name: string): boolean =>
    definition
      .all('TASKINSTANCE')
      .some(
        (one) =>
          one.name === name && !['Start', 'Decision', 'Assignment'].includes(one.get('TASKTYPE')),
      );
  return definition.all('WORKFLOWLINK').map((link) => {
    const from = portName(link.get('FROMTASK'));
    const always = canFail(link.get('FROMTASK')) ? `$${from}.Status != NOTSTARTED` : undefined;
    return {
      from,
      to: portName(link.get('TOTASK')),
      condition: link.get('CONDITION').trim() || always,
    };
  });
}

/** The Start task is needed only where a condition depends on it. */
function idleStart(definition: Element, links: readonly TaskLink[]): Element | undefined {
  const start = definition.all('TASKINSTANCE').find((one) => one.get('TASKTYPE') === 'Start');
  const name = portName(start?.name ?? '');
  const isNeeded = links.some(
    ({ from, condition }) => condition && (from === name || condition.includes(`$${name}.`)),
  );
  return isNeeded ? undefined : start;
}

/** Imports a workflow or a worklet, and returns its name in the project. */
export function addWorkflow(definition: Element, tools: Tools): string {
  const draft = new Draft(definition, tools);
  const { tasks, links, findings } = draft;
  const written = linksOf(definition);
  const start = idleStart(definition, written);
  links.push(...written.filter(({ from }) => !start || from !== portName(start.name)));
  for (const instance of definition.all('TASKINSTANCE'))
    if (instance !== start) tasks.push(convertTask(instance, draft));
  const parameterFile = new Settings(definition).get('Parameter Filename');
  if (parameterFile) draft.check('', PARAMETER_FILE, parameterFile);
  const schedule = scheduleOf(draft);
  const parameters = draft.variables.map((variable) => {
    const type = valueType(variable, false);
    return {
      name: bareName(variable.name),
      type,
      value: variable.is('ISNULL') ? null : firstValue(variable, type),
      description: variable.description,
      persistent: variable.is('ISPERSISTENT') || undefined,
    };
  });
  const content: Workflow = {
    formatVersion: FORMAT_VERSION,
    description:
      [definition.description ?? [], ...new Set(findings.map(findingText))].flat().join('\n\n') ||
      undefined,
    parameters: parameters.length > 0 ? parameters : undefined,
    schedule,
    tasks,
    links,
    layout: layoutOf(
      tasks,
      links.map(({ from: source, to: target }) => ({ source, target })),
    ),
  };
  for (const renaming of tools.harvest.renamings) FOLLOW_RENAME.workflow(content, renaming);
  const { name } = definition;
  return tools.harvest.add({
    kind: 'workflow',
    name,
    original: name,
    folder: folderOf(definition).name,
    content,
  });
}
