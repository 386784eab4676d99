import { z } from 'zod';
import { portNameSchema, typeOf, typeSchema } from '../files/names.ts';
import {
  declaredInputs,
  inputsSchema,
  mainGroup,
  type NodeKind,
  nodeHeader,
  passedOn,
  portList,
} from './node-kind.ts';

export const UNSUPPORTED = 'unsupported';

export const unsupportedSchema = z.strictObject({
  kind: z.literal('unsupported'),
  ...nodeHeader,
  /** What it was in the tool that it came from, as the subject of a sentence. */
  what: z.string(),
  advice: z.string(),
  /** The settings that it had there. */
  original: z.record(z.string(), z.string()),
  inputs: inputsSchema,
  /** The outputs other than its inputs. */
  ports: portList(z.strictObject({ name: portNameSchema, type: typeSchema })),
});

export type UnsupportedNode = z.infer<typeof unsupportedSchema>;

export const unsupported: NodeKind<UnsupportedNode> = {
  label: 'Cannot run',
  summary: 'Marks the place of something that an import could not convert',
  prefix: 'old',
  role: 'active',
  create: (name) => ({
    kind: 'unsupported',
    name,
    what: 'This',
    advice: '',
    original: {},
    inputs: [],
    ports: [],
  }),
  inputGroups: (node, lists) => (node.inputs.length > 0 ? declaredInputs(node, lists) : []),
  resolve({ what, advice, ports }, scope) {
    scope.error(UNSUPPORTED, `${what} cannot run in Rowloom. ${advice}`);
    const own = ports.map(({ name, type }) => ({ name, type: typeOf(type) }));
    return { outputs: mainGroup([...passedOn(scope.inputs), ...own]) };
  },
};
