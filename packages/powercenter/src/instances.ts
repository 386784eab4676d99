import type { Conversion } from './conversion.ts';
import type { Element } from './element.ts';
import { Instance } from './instance.ts';

export interface Connector {
  readonly from: Instance;
  readonly output: string;
  readonly to: Instance;
  readonly input: string;
}

function definitionOf(element: Element, { definition, setting }: Conversion): Element | undefined {
  const [tag, name] = [element.get('TYPE').toUpperCase(), element.get('TRANSFORMATION_NAME')];
  const own =
    tag === 'TRANSFORMATION' && !element.is('REUSABLE')
      ? definition.all(tag).find((one) => one.name === name)
      : undefined;
  return (
    own ?? setting.repository.find({ tag, name, database: element.get('DBDNAME') }, definition)
  );
}

/** Adds the instances of a mapping to its conversion, each with its links. Returns those. */
export function readInstances(conversion: Conversion): Connector[] {
  const { definition, instances, session, setting } = conversion;
  const byKey = new Map<string, Instance>();
  for (const element of definition.all('INSTANCE')) {
    const type = element.get('TRANSFORMATION_TYPE');
    // A source has no node of its own, and often has the name of a target.
    const name = type === 'Source Definition' ? element.name : conversion.nodeName(element.name);
    const instance = new Instance(
      element,
      name,
      definitionOf(element, conversion),
      session.partsFor(setting.prefix + element.name, type),
    );
    instances.push(instance);
    byKey.set(`${element.name}\n${type}`, instance).set(element.name, instance);
  }
  return definition.all('CONNECTOR').flatMap((connector) => {
    const [from, to] = ['FROM', 'TO'].map((side) => {
      const name = connector.get(`${side}INSTANCE`);
      return byKey.get(`${name}\n${connector.get(`${side}INSTANCETYPE`)}`) ?? byKey.get(name);
    });
    const [output, input] = [connector.get('FROMFIELD'), connector.get('TOFIELD')];
    if (!from || !to) {
      conversion.check(
        { name: connector.get('TOINSTANCE') },
        'A link names an instance that the export lacks, and is left out.',
        `${connector.get('FROMINSTANCE')}.${output}`,
      );
      return [];
    }
    from.linkedOutputs.add(output);
    to.feeds.set(input, { instance: from, port: output });
    return { from, output, to, input };
  });
}
