import { BIGINT, INTEGER } from '@rowloom/values';
import { z } from 'zod';
import { freeName, portNameSchema } from '../files/names.ts';
import { checkKeyPorts, mergedType, renamedIn } from './named-ports.ts';
import {
  declaredInputs,
  inputsSchema,
  mainGroup,
  type NodeKind,
  nodeHeader,
  passedOn,
  portList,
} from './node-kind.ts';
import { acceptAllPorts } from './wire.ts';

const fieldSchema = z.strictObject({
  name: portNameSchema,
  /** The input ports that are its occurrences, in order. */
  occurrences: portList(z.string()),
});

export const normalizerSchema = z.strictObject({
  kind: z.literal('normalizer'),
  ...nodeHeader,
  /** Those that occur several times. Every other input is repeated in each row. */
  fields: portList(fieldSchema),
  /** The first generated key. It is 1 when absent. */
  start: z.number().int().optional(),
  /** The generated key begins at the start in each run, and not where the last one ended. */
  reset: z.boolean().optional(),
  inputs: inputsSchema,
});

export type NormalizerNode = z.infer<typeof normalizerSchema>;

export function occurrencePort(field: string): string {
  return `GCID_${field}`;
}

export function generatedKeyPort(field: string): string {
  return `GK_${field}`;
}

/** Inputs whose names differ only in a number, such as SALES_Q1 to SALES_Q4. */
function likelyFields({ inputs }: NormalizerNode): NormalizerNode['fields'] {
  const taken = inputs.map(({ name }) => name);
  const stems = new Map<string, string[]>();
  for (const { name } of inputs) {
    const stem = name.replace(/_?\d+_?/, '_').replace(/^_|_$/g, '');
    if (/\d/.test(name)) stems.set(stem, [...(stems.get(stem) ?? []), name]);
  }
  return [...stems]
    .filter(([stem, names]) => names.length > 1 && portNameSchema.safeParse(stem).success)
    .map(([stem, occurrences]) => ({
      name: freeName(stem, taken) === stem ? stem : freeName(`${stem}_value`, taken),
      occurrences,
    }));
}

export const normalizer: NodeKind<NormalizerNode> = {
  label: 'Normalizer',
  summary: 'Turns repeated columns into rows',
  prefix: 'nrm',
  role: 'active',
  create: (name) => ({ kind: 'normalizer', name, fields: [], inputs: [] }),
  inputGroups: declaredInputs,
  accept(node, wire) {
    const pairs = acceptAllPorts(node, wire);
    if (node.fields.length === 0) node.fields = likelyFields(node);
    return pairs;
  },
  resolve({ fields, inputs }, scope) {
    const place = { field: 'fields' };
    const [first] = fields;
    if (!first && inputs.length > 0)
      scope.error('no-field', 'Add a field that occurs several times.', place);
    const repeated = new Set(fields.flatMap(({ occurrences }) => occurrences));
    const most = Math.max(...fields.map(({ occurrences }) => occurrences.length));
    const turned = fields.map(({ name, occurrences }) => {
      if (occurrences.length === 0)
        scope.error('no-field', 'Choose its occurrences.', { ...place, port: name });
      checkKeyPorts(occurrences, 'fields', scope);
      const ports = scope.inputs.filter((port) => occurrences.includes(port.name));
      const notNull = ports.length === most && ports.every((port) => port.notNull);
      return { name, type: mergedType(name, ports, scope), notNull };
    });
    const ports = [
      ...passedOn(scope.inputs.filter(({ name }) => !repeated.has(name))),
      ...turned,
      ...fields.map(({ name }) => ({ name: occurrencePort(name), type: INTEGER, notNull: true })),
      ...(first ? [{ name: generatedKeyPort(first.name), type: BIGINT, notNull: true }] : []),
    ];
    return { outputs: mainGroup(ports) };
  },
  ownPorts: ({ fields }) => fields,
  portsUsed: ({ fields }) => fields.flatMap(({ name, occurrences }) => [name, ...occurrences]),
  renamePort({ fields }, from, to) {
    for (const field of fields) field.occurrences = renamedIn(field.occurrences, from, to);
  },
  portsNamedAfter: (port) => [occurrencePort(port), generatedKeyPort(port)],
};
