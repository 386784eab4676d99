import { freeName, type InputSetting, type Link, type MappingNode } from '@rowloom/mapping';
import { type Element, Settings } from './element.ts';

/** Those that decide which rows a partition gets. */
const ROW_SETTINGS = /^(?:Sql Query|Source Filter|User Defined Join|Source filename)$/i;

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

/** An instance becomes two nodes, of which the first takes its inputs and hands some ports to the second. */
export function inTwoSteps(
  first: MappingNode,
  second: (inputs: InputSetting[]) => MappingNode,
  ports: readonly { readonly name: string }[],
): Converted {
  const last = second(ports.map(({ name }) => ({ name })));
  return {
    nodes: [first, last],
    links: ports.map(({ name }) => ({ from: `${first.name}.${name}`, to: `${last.name}.${name}` })),
    input: (port) => `${first.name}.${portName(port)}`,
  };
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
    this.settings = new Settings(definition, element, ...parts);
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

  /** Whether its partitions differ, as by their filters or their files. */
  get hasPartitionSettings(): boolean {
    const count = Math.max(0, ...this.#parts.map((part) => part.all('PARTITION').length));
    const own = this.#parts
      .flatMap((part) => part.all('ATTRIBUTE'))
      .filter((one) => one.get('PARTITIONNAME') !== '' && ROW_SETTINGS.test(one.name));
    return (
      own.some((one) => one.get('VALUE') !== '') &&
      (count > 1 || new Set(own.map((one) => one.get('PARTITIONNAME'))).size > 1)
    );
  }

  /** Ranges cover all rows if each starts where another ends, and the outer two are open. */
  get readsSomeRanges(): boolean {
    const ranges = this.#parts.flatMap((part) => part.within('KEYRANGE'));
    const bounds = (side: string): string[] => ranges.map((range) => range.get(side)).sort();
    const [starts, ends] = [bounds('STARTRANGE'), bounds('ENDRANGE')];
    const isWhole = starts.lastIndexOf('') === 0 && starts.every((one, at) => one === ends[at]);
    return ranges.length > 0 && !isWhole;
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
