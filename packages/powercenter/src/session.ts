import { sameName } from '@rowloom/expression';
import { MOST_ERRORS, type TargetNode, WRITE_FLAGS } from '@rowloom/mapping';
import { type Element, Settings } from './element.ts';
import type { Repository } from './repository.ts';

const DATE_FORMAT = 'MM/DD/YYYY HH24:MI:SS.US';

export interface NamedConnection {
  /** It may be a variable, such as `$Source`. */
  readonly name: string;
  readonly database?: string;
}

export function connectionIn(extension: Element | undefined): NamedConnection | undefined {
  const reference = extension?.first('CONNECTIONREFERENCE');
  const name = reference?.get('VARIABLE') || reference?.get('CONNECTIONNAME');
  return name ? { name, database: reference?.get('CONNECTIONSUBTYPE') || undefined } : undefined;
}

/** How a Session runs its mapping. Without an element, it has the defaults of a new one. */
export class Session {
  readonly settings: Settings;
  readonly #element: Element | undefined;
  readonly #instance: Element | undefined;

  /** @param instance the task that uses it, which may override it */
  constructor(repository: Repository, element?: Element, instance?: Element) {
    this.#element = element;
    this.#instance = instance;
    const reference = element?.first('CONFIGREFERENCE');
    const config =
      reference &&
      repository.find({ tag: 'CONFIG', name: reference.get('REFOBJECTNAME') }, reference);
    this.settings = new Settings(
      config,
      reference,
      element,
      instance?.first('CONFIGREFERENCE'),
      instance,
    );
  }

  get name(): string {
    return (this.#instance ?? this.#element)?.name ?? '';
  }

  get isPrecise(): boolean {
    return this.settings.isOn('Enable high precision') === true;
  }

  get dateFormat(): string {
    return this.settings.get('DateTime Format String') ?? DATE_FORMAT;
  }

  /** The flag that it gives to every row, unless it is data driven. */
  get forcedFlag(): TargetNode['treatRowsAs'] {
    return WRITE_FLAGS.find((flag) => this.settings.says('Treat source rows as', flag));
  }

  /** PowerCenter stops at its limit, or never if that is 0. */
  get errorLimit(): number {
    const stop = Number(this.settings.get('Stop on errors') ?? 0);
    // A variable of the server gives it, whose value no export has.
    if (Number.isNaN(stop)) return 0;
    return stop > 0 ? Math.min(Math.trunc(stop) - 1, MOST_ERRORS) : MOST_ERRORS;
  }

  all(tag: string): Element[] {
    return [this.#element, this.#instance].flatMap((one) => one?.all(tag) ?? []);
  }

  /** What it says of one instance of the mapping. A later element overrides an earlier one. */
  partsFor(name: string, type: string): Element[] {
    return [...this.all('SESSTRANSFORMATIONINST'), ...this.all('SESSIONEXTENSION')].filter(
      (part) =>
        sameName(part.get('SINSTANCENAME'), name) &&
        sameName(part.get('TRANSFORMATIONTYPE') || type, type),
    );
  }

  /** What `$Source` or `$Target` stands for. */
  connectionOf(side: 'Source' | 'Target'): NamedConnection | undefined {
    const name = this.settings.get(`$${side} connection value`);
    if (name) return { name };
    return this.all('SESSIONEXTENSION')
      .filter(
        (one) => one.get('SUBTYPE') === `Relational ${side === 'Source' ? 'Reader' : 'Writer'}`,
      )
      .map(connectionIn)
      .find((one) => one && !/^\$(?:Source|Target)$/i.test(one.name));
  }

  /** The commands, e-mails or assignments of one kind. */
  component(type: string): Element | undefined {
    const found = this.all('SESSIONCOMPONENT').findLast((one) => sameName(one.get('TYPE'), type));
    return found?.is('ISNONE') ? undefined : found;
  }

  /** The pairs of one kind of assignment: a variable, and the one that gives its value. */
  assignments(when: string): [to: string, from: string][] {
    const pairs =
      this.component(`${when} variable assignment`)?.inOrder('VALUEPAIR', 'EXECORDER') ?? [];
    return pairs.map((pair) => [pair.name, pair.get('VALUE')]);
  }
}
