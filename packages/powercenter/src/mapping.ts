import { edgesOf, FOLLOW_RENAME, FORMAT_VERSION, type Link, type Mapping } from '@rowloom/mapping';
import { present } from '@rowloom/values';
import { Conversion, type Importing, type Setting } from './conversion.ts';
import type { Element } from './element.ts';
import { passBytes, shareFiles } from './files-together.ts';
import { readInstances } from './instances.ts';
import { layoutOf, notesOf } from './layout.ts';
import { convertInstance } from './nodes/index.ts';
import { Unsupported } from './nodes/unsupported.ts';
import { parametersOf, spellOutNames } from './parameters.ts';
import { folderOf } from './repository.ts';
import type { Session } from './session.ts';

export interface ImportedMapping {
  readonly name: string;
  readonly content: Mapping;
}

function graphOf(conversion: Conversion): Mapping {
  const { definition, instances, setting } = conversion;
  const connectors = readInstances(conversion);
  const converted = new Map(
    instances.map((instance) => [instance, convertInstance(instance, conversion)]),
  );
  const nodes = [...converted.values()].flatMap((one) => one.nodes);
  const between = connectors.flatMap((connector): Link | [] => {
    const { output = (port: string): string => connector.from.end(port) } = present(
      converted.get(connector.from),
    );
    const { input = (port: string): string => connector.to.end(port) } = present(
      converted.get(connector.to),
    );
    const [from, to] = [output(connector.output), input(connector.input)];
    return from === undefined || to === undefined ? [] : { from, to };
  });
  const links = [...[...converted.values()].flatMap((one) => one.links ?? []), ...between];
  spellOutNames(nodes, conversion);
  shareFiles(nodes);
  passBytes(nodes);
  const parameters = parametersOf(nodes, conversion);
  const content: Mapping = {
    formatVersion: FORMAT_VERSION,
    description: definition.description,
    parameters: parameters.length > 0 ? parameters : undefined,
    nodes,
    links,
    layout: layoutOf(
      nodes,
      edgesOf(links).map(({ from, to }) => ({ source: from.node, target: to.node })),
    ),
  };
  for (const renaming of setting.harvest.renamings) FOLLOW_RENAME.mapping(content, renaming);
  return content;
}

function keep(
  kind: 'mapping' | 'mapplet',
  content: Mapping,
  { definition, findings, session, setting }: Conversion,
): string {
  const { name } = definition;
  const file = {
    kind,
    name,
    original: name,
    folder: folderOf(definition).name,
    content: { ...content, notes: notesOf(findings) },
  };
  return setting.harvest.add(file, session.name);
}

/** Imports mappings and mapplets as Sessions run them, and knows which of them it has seen. */
export class Mappings {
  readonly imported = new Set<Element>();
  readonly #importing: Importing;

  constructor(importing: Importing) {
    this.#importing = importing;
  }

  addMapping(definition: Element, session: Session): ImportedMapping {
    const conversion = this.#start(definition, session, '');
    const graph = graphOf(conversion);
    if (session.settings.isOn('Enable Test Load'))
      conversion.check(
        { name: '' },
        'Its Session was a test load, which wrote nothing. A run now writes; use Plan to try it.',
      );
    const content = {
      ...graph,
      errorLimit: session.errorLimit,
      conversions: { dateFormat: session.dateFormat },
    };
    return { name: keep('mapping', content, conversion), content };
  }

  addMapplet(definition: Element, session: Session, prefix = ''): string {
    const conversion = this.#start(definition, session, prefix);
    return keep('mapplet', graphOf(conversion), conversion);
  }

  #start(definition: Element, session: Session, prefix: string): Conversion {
    this.imported.add(definition);
    const addMapplet: Setting['addMapplet'] = (inner, instance) => {
      if (definition.tag === 'MAPPLET')
        throw new Unsupported('A mapplet within a mapplet', 'Put a Mapplet node in its place.');
      return this.addMapplet(inner, session, `${instance.element.name}.`);
    };
    return new Conversion(definition, { ...this.#importing, session, prefix, addMapplet });
  }
}
