import { renameParameterIn, replaceMentions, sameName } from '@rowloom/expression';
import type { Position } from '../files/mapping.ts';
import { freeName } from '../files/names.ts';
import type { Workflow } from '../files/workflow.ts';
import { type Formula, formulaAt } from '../nodes/node-kind.ts';
import { type Notice, TASK_KINDS, type Task, type TaskKind } from './task.ts';

// These change the workflow that they are given.

/** @param subject the mapping or workflow that it is to run */
export function addTask(
  workflow: Workflow,
  kind: TaskKind,
  position: Position | undefined,
  subject?: string,
): Task {
  const wanted = subject ?? TASK_KINDS[kind].label.replaceAll(' ', '_').toLowerCase();
  const name = freeName(
    wanted,
    workflow.tasks.map((task) => task.name),
  );
  const task: Task = { ...structuredClone(TASK_KINDS[kind].settings), name };
  if (subject !== undefined) Object.assign(task, { [kind]: subject });
  workflow.tasks.push(task);
  if (position) workflow.layout[name] = position;
  return task;
}

export function removeTask(workflow: Workflow, name: string): void {
  workflow.tasks = workflow.tasks.filter((task) => task.name !== name);
  workflow.links = workflow.links.filter(({ from, to }) => from !== name && to !== name);
  delete workflow.layout[name];
}

function textsAt<Key extends string>(
  holder: { [_ in Key]?: string },
  keys: readonly Key[],
  prefix = '',
): Formula[] {
  return keys
    .filter((key) => holder[key] !== undefined)
    .map((key) => formulaAt(prefix + key, holder, key));
}

export function noticeTexts(notice: Notice | undefined, field: string): Formula[] {
  return notice ? textsAt(notice, ['connection', 'to', 'subject', 'message'], `${field}.`) : [];
}

function valueTexts(values: Record<string, string | null> = {}): Formula[] {
  return Object.entries(values).flatMap(([name, text]) =>
    text === null
      ? []
      : { field: 'parameters', text, write: (to: string) => Object.assign(values, { [name]: to }) },
  );
}

/** All the texts of a task in which a parameter or another task may be mentioned. */
export function textsOfTask(task: Task): Formula[] {
  const notices: { name: string; onSuccess?: Notice; onFailure?: Notice } = task;
  const own = [
    ...noticeTexts(notices.onSuccess, 'onSuccess'),
    ...noticeTexts(notices.onFailure, 'onFailure'),
  ];
  switch (task.kind) {
    case 'mapping': {
      const variants = [task, task.full ?? {}].flatMap(
        ({ parameters, filters, preSql = [], postSql = [] }) => [
          ...valueTexts(parameters),
          ...valueTexts(filters),
          ...[...preSql, ...postSql].flatMap((script) => textsAt(script, ['connection', 'sql'])),
        ],
      );
      return [
        ...own,
        ...variants,
        ...valueTexts(task.connections),
        ...textsAt(task, ['commandBefore', 'commandAfter']),
      ];
    }
    case 'sql':
      return [...own, ...textsAt(task, ['connection', 'sql'])];
    case 'decision':
      return textsAt(task, ['condition']);
    case 'assignment':
      return task.assignments.map((one, index) =>
        formulaAt(`assignments.${index}`, one, 'expression'),
      );
    case 'workflow':
      return valueTexts(task.parameters);
    case 'timer':
      return [];
    case 'waitForFile':
      return [...own, ...textsAt(task, ['connection', 'file'])];
    case 'command':
      return [...own, ...textsAt(task, ['command'])];
    case 'notification':
      return [...own, ...noticeTexts(task.notice, 'notice')];
  }
}

function rewriteTexts(workflow: Workflow, rewrite: (text: string) => string): void {
  const conditions = workflow.links.flatMap((link) => textsAt(link, ['condition']));
  const all = [
    ...workflow.tasks.flatMap(textsOfTask),
    ...conditions,
    ...noticeTexts(workflow.onFailure, 'onFailure'),
  ];
  for (const { text, write } of all) write(rewrite(text));
}

export function renameTask(workflow: Workflow, from: string, to: string): void {
  for (const task of workflow.tasks) if (task.name === from) task.name = to;
  for (const link of workflow.links)
    for (const end of ['from', 'to'] as const) if (link[end] === from) link[end] = to;
  const position = workflow.layout[from];
  delete workflow.layout[from];
  if (position) workflow.layout[to] = position;
  rewriteTexts(workflow, (text) =>
    replaceMentions(text, (mention) => {
      const [task = '', field] = mention.split('.');
      return field !== undefined && sameName(task, `$${from}`) ? `$${to}.${field}` : undefined;
    }),
  );
}

/** @param from the name without its `$$` */
export function renameWorkflowParameter(workflow: Workflow, from: string, to: string): void {
  const renamed = (name: string): string => (sameName(name, from) ? to : name);
  for (const parameter of workflow.parameters ?? []) {
    parameter.name = renamed(parameter.name);
    if (parameter.value) parameter.value = renameParameterIn(parameter.value, from, to);
  }
  rewriteTexts(workflow, (text) => renameParameterIn(text, from, to));
  for (const task of workflow.tasks) {
    if (task.kind === 'assignment')
      for (const one of task.assignments) one.variable = renamed(one.variable);
    if (task.kind === 'sql') task.into &&= task.into.map(renamed);
    if (task.kind !== 'mapping' && task.kind !== 'workflow') continue;
    task.copyIn &&= Object.fromEntries(
      Object.entries(task.copyIn).map(([own, its]) => [own, renamed(its)]),
    );
    task.copyOut &&= Object.fromEntries(
      Object.entries(task.copyOut).map(([its, own]) => [renamed(its), own]),
    );
  }
}
