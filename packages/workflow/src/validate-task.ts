import { byFoldedName, checkExpression, didYouMean, foldName } from '@rowloom/expression';
import {
  bindScript,
  boundName,
  type ConnectionKind,
  DATABASE_KINDS,
  type Formula,
  keyOfParameter,
  lacking,
  NO_VALUE,
  NOTICE_KINDS,
  type Notice,
  parameterProblems,
  type TaskOf,
  textsOfTask,
} from '@rowloom/mapping';
import {
  canConvert,
  type DataType,
  type Diagnostic,
  formatType,
  INTEGER,
  RowloomError,
  toDiagnostic,
} from '@rowloom/values';
import { type Place, stepsIn, valuesFor } from './conditions.ts';
import type { Flow, Step } from './flow.ts';
import type { WorkflowPlan } from './plan.ts';
import { appliesTo } from './scopes.ts';
import { settableIn, strayValues } from './settable.ts';
import { checkMappingTask } from './validate-mapping-task.ts';
import { textProblems } from './validate-texts.ts';

/** Collects the problems of one task, or of one link, of a workflow. */
export class TaskCheck {
  readonly problems: Diagnostic[] = [];
  readonly #plan: WorkflowPlan;
  readonly #place: Place;
  /** The tasks that have ended by then. */
  readonly #earlier: () => ReadonlySet<string>;

  constructor(plan: WorkflowPlan, place: Place, earlier: () => ReadonlySet<string>) {
    this.#plan = plan;
    this.#place = place;
    this.#earlier = earlier;
  }

  attempt(field: string, check: () => void): void {
    try {
      check();
    } catch (error) {
      if (!(error instanceof RowloomError)) throw error;
      const problem = { ...toDiagnostic(error), field };
      this.problems.push(error.code === NO_VALUE ? { ...problem, severity: 'warning' } : problem);
    }
  }

  expression(text: string, field: string, type: DataType = INTEGER): void {
    const { scopes } = this.#plan;
    const parameters = valuesFor([text], this.#place, scopes);
    const functions = byFoldedName(scopes.files.scope.functions ?? []);
    const { typed, diagnostics } = checkExpression(text, {
      ports: new Map(),
      parameters,
      functions,
    });
    this.problems.push(
      ...parameterProblems([{ field, text }], parameters),
      ...diagnostics.map((one) => ({ ...one, field })),
    );
    const early = stepsIn([text], this.#place.flow).find(
      ({ task }) => !this.#earlier().has(task.name),
    );
    if (early)
      this.error(
        'not-before',
        `No link leads from ${early.task.name} to here, so it may not have ended.`,
        field,
      );
    const isCondition = type === INTEGER;
    if (
      typed &&
      typed.kind !== 'null' &&
      (!canConvert(typed.type, type) || (isCondition && typed.type.kind === 'string'))
    )
      this.error(
        'type-mismatch',
        `This gives ${formatType(typed.type)}, where ${isCondition ? 'a truth value' : formatType(type)} is needed.`,
        field,
      );
  }

  notice(notice: Notice | undefined, field: string): void {
    if (!notice) return;
    const kind = this.connection(notice.connection, NOTICE_KINDS, field);
    if (kind === 'mail' && !notice.to?.trim())
      this.error('no-recipient', 'Say whom the e-mail is for.', field);
  }

  texts(texts: readonly Formula[], isSqlTask = false): void {
    const values = valuesFor(
      texts.map(({ text }) => text),
      this.#place,
      this.#plan.scopes,
    );
    this.problems.push(...textProblems(texts, values, isSqlTask));
  }

  /** A misspelt heading would quietly leave the defaults in place. */
  parameterFile(path: string | undefined, steps: readonly Step[]): void {
    const file = path && steps.length > 0 && this.#plan.scopes.files.parameterFile(path);
    if (!file || appliesTo(file, steps)) return;
    const message = `No heading of ${file.name} is for this, so none of its values is used.`;
    this.problems.push({
      code: 'idle-parameter-file',
      severity: 'warning',
      message,
      field: 'parameterFile',
    });
  }

  task(step: Step): void {
    const { task, inner } = step;
    this.texts(textsOfTask(task), task.kind === 'sql');
    if ('onSuccess' in task) this.notice(task.onSuccess, 'onSuccess');
    if ('onFailure' in task) this.notice(task.onFailure, 'onFailure');
    switch (task.kind) {
      case 'mapping':
        for (const field of ['commandBefore', 'commandAfter'] as const)
          if (task[field]?.trim()) this.commands(field);
        if (!this.#awaitsFile(task)) this.parameterFile(task.parameterFile, [step]);
        checkMappingTask(this, task, this.#plan.loads.get(step), this.#plan.failures.get(step));
        break;
      case 'sql':
        this.#sql(task);
        break;
      case 'decision':
        this.expression(task.condition, 'condition');
        break;
      case 'assignment':
        for (const [index, { variable, expression }] of task.assignments.entries()) {
          const field = `assignments.${index}`;
          const type = this.variable(variable, field);
          if (type) this.expression(expression, field, { ...type });
        }
        break;
      case 'workflow':
        if (inner) this.#call(task, inner);
        break;
      case 'waitForFile':
        this.connection(task.connection, ['file'], 'connection');
        if (task.file.trim() === '') this.error('no-file', 'Name the file to wait for.', 'file');
        this.#bound(task.file, 'file');
        break;
      case 'command':
        if (task.command.trim() === '') this.error('no-command', 'Write the command.', 'command');
        this.commands('command');
        break;
      case 'notification':
        this.notice(task.notice, 'notice');
        break;
    }
  }

  error(code: string, message: string, field?: string): void {
    this.problems.push({ code, severity: 'error', message, field });
  }

  #bound(text: string, field: string): string | undefined {
    let name: string | undefined;
    this.attempt(field, () => {
      name = boundName(text, valuesFor([text], this.#place, this.#plan.scopes));
    });
    return name;
  }

  connection(
    text: string,
    kinds: readonly ConnectionKind[],
    field: string,
  ): ConnectionKind | undefined {
    const { connections = [], environment } = this.#plan.scopes.files.scope;
    const name = this.#bound(text, field);
    if (name === undefined || name.includes('$')) return undefined;
    const found = connections.find((one) => one.name === name);
    const hint = didYouMean(
      name,
      connections.map((one) => one.name),
    );
    if (name === '') this.error('no-connection', 'Choose a connection.', field);
    else if (!found)
      this.error('unknown-connection', lacking(`connection ${name}`, environment) + hint, field);
    else if (found.kind && !kinds.includes(found.kind))
      this.error(
        'wrong-connection',
        `${name} is a ${found.kind} connection, and this needs ${kinds.join(' or ')}.`,
        field,
      );
    return found?.kind;
  }

  variable(name: string, field: string): DataType | undefined {
    const { flow, step } = this.#place;
    const declared = [
      ...(flow.workflow.parameters ?? []),
      ...(step?.area?.workflow.parameters ?? []),
    ];
    const found = declared.find((one) => foldName(one.name) === foldName(name));
    if (!found)
      this.error(
        'unknown-parameter',
        name ? `The workflow has no variable $$${name}.` : 'Choose a variable.',
        field,
      );
    else if (found.type === 'fragment')
      this.error('not-a-variable', `$$${name} is a fragment, which no task can set.`, field);
    else return this.#plan.scopes.parametersAt(flow, step).get(keyOfParameter(name))?.type;
    return undefined;
  }

  values(owner: string, names: readonly string[], settable: readonly string[]): void {
    for (const message of strayValues(owner, names, settable))
      this.error('unknown-parameter', message, 'parameters');
  }

  commands(field: string): void {
    if (this.#plan.scopes.files.allowsCommands) return;
    this.error(
      'commands-off',
      'Commands are switched off. To let workflows run them, put "allowCommands": true in rowloom.json.',
      field,
    );
  }

  #call({ parameters = {}, copyIn = {}, copyOut = {} }: TaskOf<'workflow'>, inner: Flow): void {
    this.values(inner.name, Object.keys(parameters), settableIn(inner, this.#plan));
    const variables = (inner.workflow.parameters ?? []).flatMap(({ name, type }) =>
      type === 'fragment' ? [] : name,
    );
    this.values(inner.name, [...Object.keys(copyIn), ...Object.values(copyOut)], variables);
    for (const name of Object.values(copyIn)) this.variable(name, 'copyIn');
    for (const name of Object.keys(copyOut)) this.variable(name, 'copyOut');
  }

  #sql(task: TaskOf<'sql'>): void {
    const kind = this.connection(task.connection, DATABASE_KINDS, 'connection');
    if (task.sql.trim() === '') this.error('no-query', 'Write the SQL.', 'sql');
    const texts = textsOfTask(task).map(({ text }) => text);
    this.attempt('sql', () =>
      bindScript({ sql: task.sql }, valuesFor(texts, this.#place, this.#plan.scopes), 'own', [
        { name: 'own', kind },
      ]),
    );
    for (const name of task.into ?? []) this.variable(name, 'into');
  }

  /** Whether a task's parameter file is not there, but may be written before the task starts. */
  #awaitsFile({ parameterFile: path, commandBefore }: TaskOf<'mapping'>): boolean {
    const mayCome = commandBefore || this.#earlier().size > 0 || this.#place.flow.caller;
    if (!path || !mayCome || this.#plan.scopes.files.taskFile(path)) return false;
    const message = `${path} does not exist. The task fails unless something before it writes that.`;
    this.problems.push({ code: 'missing-parameter-file', severity: 'warning', message });
    return true;
  }
}
