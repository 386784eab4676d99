import { sameName } from '@rowloom/expression';

/** An element of an export. All that it says is in attributes, and one that is absent is empty. */
export class Element {
  readonly tag: string;
  readonly parent: Element | undefined;
  readonly children: Element[] = [];
  readonly #attributes: Readonly<Record<string, string>>;

  constructor(tag: string, attributes: Readonly<Record<string, string>> = {}, parent?: Element) {
    this.tag = tag;
    this.#attributes = attributes;
    this.parent = parent;
  }

  get name(): string {
    return this.get('NAME');
  }

  get description(): string | undefined {
    return this.get('DESCRIPTION') || undefined;
  }

  get(attribute: string): string {
    return this.#attributes[attribute]?.replace(/\r\n?/g, '\n') ?? '';
  }

  is(attribute: string): boolean {
    return sameName(this.get(attribute), 'YES');
  }

  number(attribute: string): number {
    return Number(this.get(attribute)) || 0;
  }

  all(tag: string): Element[] {
    return this.children.filter((child) => child.tag === tag);
  }

  first(tag: string): Element | undefined {
    return this.children.find((child) => child.tag === tag);
  }

  /** At any depth, each before those within it. */
  within(tag: string): Element[] {
    return this.children.flatMap((child) => [
      ...(child.tag === tag ? [child] : []),
      ...child.within(tag),
    ]);
  }

  /** Sorted by an attribute that numbers them. */
  inOrder(tag: string, by: string): Element[] {
    return this.all(tag).sort((a, b) => a.number(by) - b.number(by));
  }
}

/** The settings of some elements, by their labels in any letter case. A later element overrides an earlier one. */
export class Settings {
  readonly #byLabel = new Map<string, readonly [label: string, value: string]>();

  constructor(...elements: readonly (Element | undefined)[]) {
    for (const one of elements.flatMap((element) => element?.children ?? [])) {
      const [key, value] = [one.name.toLowerCase(), one.get('VALUE').trim()];
      if (!one.tag.endsWith('ATTRIBUTE')) continue;
      if (value !== '') this.#byLabel.set(key, [one.name, value]);
      // A Session lists only what it overrides, so there an empty value is meant.
      else if (one.parent?.tag === 'SESSTRANSFORMATIONINST') this.#byLabel.delete(key);
    }
  }

  get(label: string): string | undefined {
    return this.#byLabel.get(label.toLowerCase())?.[1];
  }

  says(label: string, value: string): boolean {
    return sameName(this.get(label) ?? '', value);
  }

  /** True or undefined, as a project file has it. */
  isOn(label: string): true | undefined {
    return this.says(label, 'YES') || undefined;
  }

  isOff(label: string): true | undefined {
    return this.says(label, 'NO') || undefined;
  }

  entries(): (readonly [label: string, value: string])[] {
    return [...this.#byLabel.values()];
  }
}
