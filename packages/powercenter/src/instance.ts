import { freeName, type Link, type MappingNode } from '@rowloom/mapping';
import { type Element, Settings } from './element.ts';

export function portName(name: string): string {
  return freeName(name, []);
}

/** Whether a port's type is a set with this member, such as INPUT in INPUT/OUTPUT. */
export function has(port: Element, role: string): boolean {
  return port.get('PORTTYPE').toUpperCase().split('/').includes(role);
}

/** What an instance becomes. */
export interface Converted {
  readonly nodes: readonly MappingNode[];
  readonly links?: readonly Link[];
  /** The end of a link for one of its ports, if that is not the port of its name. Nothing, for a link that is not needed. */
  input?(port: string): string | undefined;
  output?(port: string): string | undefined;
}

export interface Feed {
  readonly instance: Instance;
  readonly port: string;
}

/** One use of a source, target or transformation in a mapping, with all that a Session says of it. */
export class Instance {
  readonly element: Element;
  /** That of its node. */
  readonly name: string;
  readonly definition: Element | undefined;
  readonly settings: Settings;
  /** By the port that it feeds. */
  readonly feeds = new Map<string, Feed>();
  readonly linkedOutputs = new Set<string>();
  readonly #parts: readonly Element[];

  constructor(
    element: Element,
    name: string,
    definition: Element | undefined,
    parts: readonly Element[],
  ) {
    this.element = element;
    this.name = name;
    this.definition = definition;
    this.#parts = parts;
    this.settings = new Settings(
      definition,
      element,
      ...parts.flatMap((part) => [part, part.first('PARTITION')]),
    );
  }

  /** A Custom Transformation goes by its template. */
  get type(): string {
    return this.definition?.get('TEMPLATENAME') || this.element.get('TRANSFORMATION_TYPE');
  }

  get header(): { name: string; description?: string } {
    return {
      name: this.name,
      description: this.element.description ?? this.definition?.description,
    };
  }

  get ports(): Element[] {
    return this.all('TRANSFORMFIELD');
  }

  get isWired(): boolean {
    return this.feeds.size + this.linkedOutputs.size > 0;
  }

  /** The reader or writer that the Session has for it. */
  get extension(): Element | undefined {
    return this.#parts.findLast(({ tag }) => tag === 'SESSIONEXTENSION');
  }

  get hasPartitionSettings(): boolean {
    return this.#parts
      .map((part) => part.all('PARTITION'))
      .some((all) => all.length > 1 && new Settings(...all).entries().length > 0);
  }

  get flatFile(): Element | undefined {
    return [this.definition, ...this.#parts].map((one) => one?.first('FLATFILE')).findLast(Boolean);
  }

  all(tag: string): Element[] {
    return this.definition?.all(tag) ?? [];
  }

  end(port: string, group?: string): string {
    return [this.name, group ?? [], portName(port)].flat().join('.');
  }
}
