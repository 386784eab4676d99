import { edgesOf, FOLLOW_RENAME, FORMAT_VERSION, type Link, type Mapping } from '@rowloom/mapping';
import { present } from '@rowloom/values';
import { Conversion, type Importing, type Scripts, type Setting } from './conversion.ts';
import type { Element } from './element.ts';
import { readInstances } from './instances.ts';
import { layoutOf, notesOf } from './layout.ts';
import { convertInstance } from './nodes/index.ts';
import { Unsupported } from './nodes/unsupported.ts';
import { parametersOf } from './parameters.ts';
import { folderOf } from './repository.ts';
import type { Session } from './session.ts';

export interface ImportedMapping extends Scripts {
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
    const conversion = this.#start(definition, session, { preSql: [], postSql: [] }, '');
    const graph = graphOf(conversion);
    const { scripts } = conversion.setting;
    if (scripts.preSql.length + scripts.postSql.length > 0)
      conversion.check(
        { name: '' },
        'Its pre-SQL and post-SQL are in the task of its workflow. By itself it runs without them.',
      );
    const orders = new Set(definition.all('TARGETLOADORDER').map((one) => one.number('ORDER')));
    if (orders.size > 1 && scripts.preSql.length + scripts.postSql.length > 0)
      conversion.check(
        { name: '' },
        'Its pre-SQL now runs before all its load orders, and its post-SQL after them all.',
      );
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
    return { name: keep('mapping', content, conversion), content, ...scripts };
  }

  addMapplet(
    definition: Element,
    session: Session,
    scripts: Scripts = { preSql: [], postSql: [] },
    prefix = '',
  ): string {
    const conversion = this.#start(definition, session, scripts, prefix);
    return keep('mapplet', graphOf(conversion), conversion);
  }

  #start(definition: Element, session: Session, scripts: Scripts, prefix: string): Conversion {
    this.imported.add(definition);
    const addMapplet: Setting['addMapplet'] = (inner, instance) => {
      if (definition.tag === 'MAPPLET')
        throw new Unsupported('A mapplet within a mapplet', 'Put a Mapplet node in its place.');
      return this.addMapplet(inner, session, scripts, `${instance.element.name}.`);
    };
    return new Conversion(definition, { ...this.#importing, session, scripts, prefix, addMapplet });
  }
}
