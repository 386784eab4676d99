import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { lacking, type PlanReport } from '@rowloom/mapping';
import type { Project } from '@rowloom/project';
import { RowloomError } from '@rowloom/values';
import { newRunId } from '../runs/run-id.ts';

const PREFIX = 'plan-';
const REPORT = '.report.json';
const KEPT_DAYS = 7;
const KEPT_OF_EACH = 3;

export function newPlanId(startedAt: string): string {
  return PREFIX + newRunId(startedAt);
}

export function isPlanId(id: string): boolean {
  return /^plan-\d{8}-\d{6}-[\da-f]{6}$/.test(id);
}

/** The saved plans of a project: a folder for each, with one in it for each load. */
export class PlanStore {
  readonly #project: Project;

  constructor(project: Project) {
    this.#project = project;
  }

  folderOf(planId: string, task = ''): string {
    return join(this.#project.privatePath('plans', planId), task);
  }

  read(planId: string): PlanReport {
    const path = isPlanId(planId) ? join(this.folderOf(planId), REPORT) : undefined;
    if (path && existsSync(path)) return JSON.parse(readFileSync(path, 'utf8'));
    const missing = lacking(`plan ${planId}`, this.#project.shownEnvironment);
    const kept = `The last ${KEPT_OF_EACH} plans of a mapping or a workflow are kept, for ${KEPT_DAYS} days, and until it is renamed.`;
    throw new RowloomError('not-found', `${missing} ${kept}`);
  }

  save(plan: PlanReport): void {
    const path = join(this.folderOf(plan.runId), REPORT);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(`${path}.new`, JSON.stringify(plan));
    renameSync(`${path}.new`, path);
    this.#trim(plan);
  }

  /** Removes the plans of a mapping or a workflow, and those that load the mapping. */
  discard(kind: 'mapping' | 'workflow', name: string): void {
    for (const plan of this.#all()) {
      const isLoaded = kind === 'mapping' && plan.tasks.some(({ mapping }) => mapping === name);
      if (isLoaded || (plan.kind === kind && plan.name === name))
        rmSync(this.folderOf(plan.runId), { recursive: true, force: true });
    }
  }

  #ids(): string[] {
    return readdirSync(dirname(this.folderOf(PREFIX))).filter(isPlanId);
  }

  #all(): PlanReport[] {
    return this.#ids().flatMap((id) =>
      existsSync(join(this.folderOf(id), REPORT)) ? this.read(id) : [],
    );
  }

  #trim({ kind, name, startedAt }: PlanReport): void {
    const oldest = newPlanId(
      new Date(Date.parse(startedAt) - KEPT_DAYS * 86_400_000).toISOString(),
    );
    const alike = this.#all()
      .filter((other) => other.kind === kind && other.name === name)
      .sort((a, b) => b.startedAt.localeCompare(a.startedAt));
    for (const id of [
      ...this.#ids().filter((one) => one < oldest),
      ...alike.slice(KEPT_OF_EACH).map((one) => one.runId),
    ])
      rmSync(this.folderOf(id), { recursive: true, force: true });
  }
}
