import { type Finding, freeName, type Task, type TaskLink } from '@rowloom/mapping';
import type { Importing } from '../conversion.ts';
import type { Element } from '../element.ts';
import type { Mappings } from '../mapping.ts';

export interface Tools extends Importing {
  readonly mappings: Mappings;
  /** Imports a worklet, and returns its name in the project. */
  addWorklet(definition: Element): string;
}

export type Header = Pick<
  Task,
  'name' | 'description' | 'disabled' | 'anyLink' | 'mayFail' | 'mustRun'
>;

export function variablesOf(owner: Element): Element[] {
  return owner.all('WORKFLOWVARIABLE').filter((one) => one.is('USERDEFINED'));
}

/** A workflow or a worklet while its tasks are converted. */
export class Draft {
  readonly definition: Element;
  readonly tools: Tools;
  readonly tasks: Task[] = [];
  readonly links: TaskLink[] = [];
  readonly findings: Finding[] = [];

  constructor(definition: Element, tools: Tools) {
    this.definition = definition;
    this.tools = tools;
  }

  get variables(): Element[] {
    return variablesOf(this.definition);
  }

  /** For a task that the export does not have. */
  newName(wanted: string): string {
    return freeName(
      wanted,
      [...this.definition.all('TASKINSTANCE'), ...this.tasks].map(({ name }) => name),
    );
  }

  check(place: string, reason: string, detail?: string): void {
    this.findings.push({ place, reason, detail });
  }

  /** The element that defines a task: one of this workflow, or a reusable one. */
  find(tag: string, name: string, isReusable: boolean): Element | undefined {
    const own = isReusable ? undefined : this.definition.all(tag).find((one) => one.name === name);
    return own ?? this.tools.repository.find({ tag, name }, this.definition);
  }
}
