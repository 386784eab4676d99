import { rmSync, statSync } from 'node:fs';
import { Folder } from '@rowloom/connectors/folder';
import { withValues } from '@rowloom/expression';
import {
  addressOf,
  bindScript,
  boundName,
  isDatabase,
  keyOfParameter,
  type ResolvedParameters,
  requireValues,
  type TableNode,
  type TaskOf,
  tableLabel,
  tablesOf,
} from '@rowloom/mapping';
import { type Cell, type DataType, present, RowloomError } from '@rowloom/values';
import {
  type Attempt,
  type Holdings,
  isMappingStep,
  type MappingStep,
  type Performer,
  pause,
  type Step,
  variantsOf,
} from '@rowloom/workflow';
import { scopeOf } from '../project-files.ts';
import { saveInProject } from '../saved-state.ts';
import { withScratch } from '../scratch.ts';
import { runCommand } from './command.ts';
import { load } from './mapping-task.ts';
import { type Notifier, notifierOf } from './notifier.ts';
import { placesOf } from './places.ts';
import type { RunContext } from './run-context.ts';
import { refuseFragments } from './shell-line.ts';

const LOOK_EVERY_SECONDS = 0.5;

/** PostgreSQL spells a truth value with one letter. */
function valueFor(variable: string, cell: Cell, parameters: ResolvedParameters): Cell {
  const isTruth = parameters.get(keyOfParameter(variable))?.type.kind === 'boolean';
  return isTruth && (cell === 't' || cell === 'f') ? String(Number(cell === 't')) : cell;
}

export class TaskPerformer implements Performer {
  readonly notify: Notifier;
  readonly triesOnce: boolean;
  readonly #context: RunContext;

  constructor(context: RunContext) {
    this.#context = context;
    this.notify = notifierOf(context);
    this.triesOnce = context.options.plan !== undefined;
  }

  perform(attempt: Attempt): Promise<void> {
    const { step, values, signal } = attempt;
    const { task } = step;
    if (isMappingStep(step)) return this.#mapping(step, attempt);
    switch (task.kind) {
      case 'sql':
        return this.#sql(task, attempt);
      case 'waitForFile':
        return this.#waitForFile(task, attempt);
      case 'command':
        return this.#command(task.command, attempt);
      case 'notification':
        return this.notify(
          task.notice,
          values(),
          { subject: step.path, status: 'reached' },
          signal,
        );
      default:
        throw new Error(`Internal error: a ${task.kind} task is the workflow's own business.`);
    }
  }

  /** A table is locked by whoever writes it. So is a database in a file, whose writer may also keep readers out. */
  holdingsOf(step: Step, values: ResolvedParameters): Holdings {
    const { plan, workspace } = this.#context;
    const fileOf = (connection: string): string[] => {
      const { [connection]: settings } = workspace.settingsOf([connection]);
      return settings && isDatabase(settings) && 'path' in settings ? [addressOf(settings)] : [];
    };
    if (step.task.kind === 'sql')
      return { reads: [], writes: fileOf(withValues(step.task.connection, values)) };
    const planned = plan.loads.get(step);
    const tables = planned ? variantsOf(planned).flatMap(({ analysis }) => tablesOf(analysis)) : [];
    const written = (node: TableNode): string[] =>
      node.kind === 'target'
        ? [`${node.connection}:${tableLabel(node)}`.toUpperCase(), ...fileOf(node.connection)]
        : [];
    return {
      reads: [...new Set(tables.map(({ connection }) => connection))].flatMap(fileOf),
      writes: tables.flatMap(written),
    };
  }

  async evaluate(expression: string, values: ResolvedParameters, type: DataType): Promise<Cell> {
    const { workspace, branches, plan, facts } = this.#context;
    const request = {
      expressions: [expression],
      type,
      facts,
      functions: plan.scopes.files.scope.functions,
      parameters: [...values.values()],
    };
    const [result] = await withScratch(workspace.project, (scratch) =>
      branches.call('evaluate', { ...request, scratch }),
    );
    const answer = present(result);
    if ('error' in answer) throw new RowloomError(answer.code, answer.error);
    return answer.value;
  }

  save(values: Readonly<Record<string, Cell>>): Promise<void> {
    return saveInProject(this.#context.workspace, values, this.#context.facts.runId);
  }

  async #mapping(step: MappingStep, attempt: Attempt): Promise<void> {
    const { commandBefore = '', commandAfter = '' } = step.task;
    if (!attempt.reportOf(step.path)?.committed) {
      await this.#command(commandBefore, attempt);
      await load(step, attempt, this.#context);
    }
    await this.#command(commandAfter, attempt);
  }

  async #command(
    command: string,
    { step, values, signal, note, reportOf }: Attempt,
  ): Promise<void> {
    if (command.trim() === '') return;
    const { workspace, record } = this.#context;
    const parameters = values();
    requireValues([command], parameters);
    if (workspace.project.hasAccounts) refuseFragments(command, parameters);
    const earlier = reportOf(step.path)?.output ?? '';
    note({ output: earlier });
    await record();
    await runCommand(command, {
      folder: workspace.project.root,
      environment: workspace.project.shownEnvironment,
      parameters,
      signal,
      onOutput: (text) => note({ output: earlier + text }),
    });
  }

  async #sql(task: TaskOf<'sql'>, { values, signal, note }: Attempt): Promise<void> {
    const { workspace, branches, options, record } = this.#context;
    const { into = [] } = task;
    const parameters = values();
    const script = bindScript(task, parameters, undefined, scopeOf(workspace.project).connections);
    note({ queries: [{ node: 'SQL', sql: script.statements.join(';\n') }] });
    const { lockTimeoutMilliseconds } = options;
    const request = {
      script,
      wanted: into.length,
      lockTimeoutMilliseconds,
      connections: workspace.settingsOf([script.connection]),
    };
    note({ places: placesOf(request.connections) });
    const beforeCommit = (): Promise<void> => {
      note({ progress: { phase: 'committing', rows: 0, counts: {} } });
      return record();
    };
    const row = await branches.call('runSql', request, signal, { beforeCommit });
    note({
      committed: true,
      assigned: Object.fromEntries(
        into.map((name, index) => [name, valueFor(name, row[index] ?? null, parameters)]),
      ),
    });
  }

  /** A file counts once it has stopped growing. */
  async #waitForFile(
    task: TaskOf<'waitForFile'>,
    { values, signal, note }: Attempt,
  ): Promise<void> {
    const parameters = values();
    requireValues([task.connection, task.file], parameters);
    const [name, file] = [boundName(task.connection, parameters), boundName(task.file, parameters)];
    const settings = this.#context.workspace.connections.resolve(name);
    if (settings.kind !== 'file')
      throw new RowloomError('wrong-connection', `Connection ${name} is not a folder.`);
    const path = new Folder(name, settings).pathOf(file);
    note({ remark: `It waits for ${file}.` });
    for (let before: number | undefined; ; ) {
      signal.throwIfAborted();
      const stats = statSync(path, { throwIfNoEntry: false });
      const size = stats?.isFile() ? stats.size : undefined;
      if (size !== undefined && size === before) break;
      before = size;
      await pause(LOOK_EVERY_SECONDS, signal);
    }
    if (task.remove) rmSync(path);
  }
}
