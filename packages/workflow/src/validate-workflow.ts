import { didYouMean, foldName, mentionsIn } from '@rowloom/expression';
import { keyOfParameter, NO_VALUE, noticeTexts, type Task, type TaskLink } from '@rowloom/mapping';
import { type Diagnostic, describeDiagnostic, groupBy, isError } from '@rowloom/values';
import { placeBefore } from './conditions.ts';
import { allSteps, type Flow } from './flow.ts';
import type { WorkflowPlan } from './plan.ts';
import { Precedence } from './precedence.ts';
import { timesOf } from './schedule.ts';
import { sharedIn } from './sharing.ts';
import { TaskCheck } from './validate-task.ts';

/** The field by which a problem of a link names that link, at the task where it ends. */
function linkField({ from }: Pick<TaskLink, 'from'>): string {
  return `links.${from}`;
}

function error(code: string, message: string, node?: string): Diagnostic {
  return { code, severity: 'error', message, node };
}

function linkProblems(flow: Flow, precedence: Precedence): Diagnostic[] {
  const names = new Set(
    [...flow.workflow.tasks, ...flow.steps.map(({ task }) => task)].map(({ name }) => name),
  );
  const strays = flow.links.flatMap(({ from, to }) =>
    [from, to]
      .filter((name) => !names.has(name))
      .map((name) =>
        error(
          'dangling-link',
          `The link from ${from} to ${to} names a task that the workflow does not have.${didYouMean(name, names)}`,
        ),
      ),
  );
  const cycle = precedence.cycle();
  if (!cycle) return strays;
  const tables = flow.links.flatMap(({ from, to, tables: own = [] }) =>
    cycle.includes(from) && cycle.includes(to) ? own : [],
  );
  const advice =
    tables.length > 0
      ? `They read each other's ${[...new Set(tables)].join(' and ')}. Draw a link to say which is first.`
      : 'Remove one of the links.';
  return [
    ...strays,
    error('cycle', `These tasks wait for each other: ${cycle.join(' → ')}. ${advice}`, cycle[0]),
  ];
}

function ownProblems(plan: WorkflowPlan, flow: Flow): Diagnostic[] {
  const { workflow } = flow;
  const check = new TaskCheck(plan, { flow }, () => new Set());
  check.attempt('parameterFile', () => {
    const parameters = plan.scopes.parametersAt(flow);
    const problems = (workflow.parameters ?? []).flatMap(
      ({ name }) => parameters.get(keyOfParameter(name))?.problem ?? [],
    );
    check.problems.push(
      ...[...new Set(problems)].map((problem) => error('bad-parameter', problem)),
    );
    check.parameterFile(workflow.parameterFile, allSteps(flow));
    check.notice(workflow.onFailure, 'onFailure');
    check.texts(noticeTexts(workflow.onFailure, 'onFailure'));
  });
  check.attempt('schedule', () => workflow.schedule && timesOf(workflow.schedule, new Date(), 1));
  const twice = [
    ...groupBy(workflow.parameters ?? [], ({ name }) => keyOfParameter(name)).values(),
  ].filter((alike) => alike.length > 1);
  return [
    ...(workflow.tasks.length === 0 ? [error('no-tasks', 'The workflow has no task yet.')] : []),
    ...twice.map(([{ name }]) => error('duplicate-name', `Two parameters are named $$${name}.`)),
    ...check.problems,
  ];
}

function variablesSetBy(task: Task): string[] {
  if (task.kind === 'assignment') return task.assignments.map(({ variable }) => variable);
  if (task.kind === 'mapping') return Object.keys(task.copyOut ?? {});
  return (task.kind === 'sql' && task.into) || [];
}

/** A variable needs no value of its own where an earlier task sets it. */
function isSetInTime(
  { code, message }: Diagnostic,
  { steps }: Flow,
  earlier: () => Set<string>,
): boolean {
  if (code !== NO_VALUE) return false;
  const before = earlier();
  const set = steps.flatMap(({ task }) => (before.has(task.name) ? variablesSetBy(task) : []));
  const keys = new Set(set.map(keyOfParameter));
  return mentionsIn(message).every((mention) => keys.has(foldName(mention)));
}

/** A plan takes in the tasks of a subject area one by one, so nothing can hold for the area as a whole. */
function idleAreaSettings({ steps }: Flow): Diagnostic[] {
  const firsts = [...groupBy(steps, ({ area }) => area?.by.name).values()].map(([first]) => first);
  return firsts.flatMap(({ area, task }): Diagnostic[] => {
    const { mayFail, anyLink, timeoutSeconds } = area?.by ?? {};
    const settings = Object.entries({
      mayFail,
      anyLink,
      timeoutSeconds,
      onFailure: area?.workflow.onFailure,
    });
    const idle = settings.flatMap(([name, value]) => (value ? name : []));
    const message = `A plan does not use the ${idle.join(' or ')} of ${area?.name}. Set it on the plan, or on the tasks.`;
    return idle.length > 0
      ? [{ code: 'idle-setting', severity: 'warning', message, node: task.name }]
      : [];
  });
}

function flowProblems(plan: WorkflowPlan, flow: Flow): Diagnostic[] {
  const precedence = new Precedence(flow.links);
  const own = ownProblems(plan, flow);
  const problems = [
    ...flow.problems,
    ...own,
    ...idleAreaSettings(flow),
    ...linkProblems(flow, precedence),
  ];
  if (own.some((one) => one.field === 'parameterFile' && isError(one))) return problems;
  const linksTo = groupBy(flow.links, ({ to }) => to);
  for (const step of flow.steps) {
    const { name, disabled } = step.task;
    const earlier = (): Set<string> => precedence.before(name);
    const links = new TaskCheck(plan, placeBefore(step), earlier);
    const check = new TaskCheck(plan, { flow, step }, earlier);
    check.attempt('parameterFile', () => {
      for (const link of linksTo.get(name) ?? [])
        if (link.condition?.trim()) links.expression(link.condition, linkField(link));
      if (!disabled) check.task(step);
    });
    const inner = step.inner ? flowProblems(plan, step.inner) : [];
    const worst = inner.find(isError) ?? inner.find(({ code }) => code === 'no-value');
    if (worst)
      check.problems.push({
        code: worst.code,
        severity: worst.severity,
        message: `In ${step.inner?.name}: ${describeDiagnostic(worst)}`,
      });
    for (const problem of [...links.problems, ...check.problems])
      if (!isSetInTime(problem, flow, earlier))
        problems.push({ ...problem, node: name, port: undefined });
  }
  return problems;
}

/** Each problem names the task of the outermost workflow that it is about. */
export function validateWorkflow(plan: WorkflowPlan): Diagnostic[] {
  const damaged = (plan.scopes.files.scope.problems ?? []).map((problem) =>
    error('damaged-file', problem),
  );
  const problems = damaged.length > 0 ? damaged : flowProblems(plan, plan.flow);
  if (problems.some(isError)) return problems;
  const unordered = sharedIn(plan)
    .filter(({ last, absent }) => !last && absent.length === 0)
    .map(({ name, members }) => {
      const message = `The watermark ${name} advances with the last of ${members.map(({ path }) => path).join(', ')}, but none comes after all the others. Link them.`;
      return error('no-last-task', message, members.at(-1)?.path.split('.')[0]);
    });
  return [...problems, ...unordered];
}
