import type { Conversion } from '../conversion.ts';
import { type Converted, type Instance, portName } from '../instance.ts';
import { withoutPasswords, withoutSecret } from '../passwords.ts';
import { nativeType } from '../types.ts';

/** An instance is something that Rowloom cannot run. */
export class Unsupported extends Error {
  readonly advice: string;

  /** @param what as the subject of a sentence */
  constructor(what: string, advice: string) {
    super(what);
    this.advice = advice;
  }
}

const ADVICE: readonly (readonly [RegExp, string])[] = [
  [/java|custom|external/i, 'Write its logic as an Expression or a SQL node.'],
  [/xml/i, 'Convert the documents to JSON or delimited files, and use a Source or a Target.'],
  [
    /transaction/i,
    'A run commits once. Remove it; for a file for each value, put * in the name of the target.',
  ],
  [/^sql/i, 'For a query, use a Lookup. For an UPDATE, use a target with an update override.'],
];

export function unknownType(type: string): Unsupported {
  const advice =
    ADVICE.find(([pattern]) => pattern.test(type))?.[1] ?? 'Put other nodes in its place.';
  return new Unsupported(`The type ${type}`, advice);
}

export function missingDefinition({ element }: Instance): Unsupported {
  const advice = `Import the export of the folder that has ${element.get('TRANSFORMATION_NAME')} together with this one.`;
  return new Unsupported('An object that the export lacks', advice);
}

function settingsOf(instance: Instance): [string, string][] {
  const expressions = instance.ports
    .filter((port) => ![port.name, ''].includes(port.get('EXPRESSION')))
    .map((port) => [port.name, port.get('EXPRESSION')] as const);
  const code = [...instance.all('METADATAEXTENSION'), ...instance.all('INITPROP')]
    .filter((one) => one.get('VALUE').trim() !== '')
    .map((one) => [one.name, one.get('VALUE')] as const);
  const sources = new Set(
    [...instance.feeds.values()]
      .map((feed) => feed.instance)
      .filter(({ type }) => type === 'Source Definition'),
  );
  return [
    ...[...sources, instance].flatMap(({ settings }) => settings.entries()),
    ...expressions,
    ...code,
  ].map(([label, value]) => [label, withoutSecret(label, withoutPasswords(value))]);
}

/** It keeps its place on the canvas, its links and its settings. */
export function markedNode(
  instance: Instance,
  { message: what, advice }: Unsupported,
  conversion: Conversion,
): Converted {
  const types = new Map([
    ...instance.ports.map((port) => [port.name, conversion.typeOf(port)] as const),
    ...instance.all('TARGETFIELD').map((field) => [field.name, nativeType(field)] as const),
  ]);
  const isFed = (port: string): boolean =>
    (instance.feeds.get(port)?.instance.type ?? 'Source Definition') !== 'Source Definition';
  const names = [
    ...new Set([...types.keys(), ...instance.feeds.keys(), ...instance.linkedOutputs]),
  ];
  const inputs = names
    .filter(isFed)
    .map((port) => ({ name: portName(port), type: types.get(port) }));
  const ports = names
    .filter((port) => !isFed(port))
    .map((port) => ({ name: portName(port), type: types.get(port) ?? 'string' }));
  const original = Object.fromEntries(settingsOf(instance));
  return {
    nodes: [{ kind: 'unsupported', ...instance.header, what, advice, original, inputs, ports }],
  };
}
