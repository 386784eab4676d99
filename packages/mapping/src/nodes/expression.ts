import { isUntyped, renamePortIn } from '@rowloom/expression';
import { canConvert, formatType, INTEGER } from '@rowloom/values';
import { z } from 'zod';
import { portNameSchema, typeOf, typeSchema } from '../files/names.ts';
import {
  declaredInputs,
  inputsSchema,
  mainGroup,
  type NodeKind,
  type NodeScope,
  nodeHeader,
  type Port,
  passedOn,
  portList,
} from './node-kind.ts';
import { acceptAllPorts } from './wire.ts';

const outputSchema = z.strictObject({
  name: portNameSchema,
  /** The type of the expression, when absent. */
  type: typeSchema.optional(),
  expression: z.string(),
});

export const expressionSchema = z.strictObject({
  kind: z.literal('expression'),
  ...nodeHeader,
  inputs: inputsSchema,
  outputs: portList(outputSchema),
});

export type ExpressionNode = z.infer<typeof expressionSchema>;
export type OutputSetting = z.infer<typeof outputSchema>;

export function outputField(port: string): string {
  return `outputs.${port}`;
}

export const expression: NodeKind<ExpressionNode> = {
  label: 'Expression',
  summary: 'Computes new ports',
  prefix: 'exp',
  role: 'passive',
  create: (name) => ({ kind: 'expression', name, inputs: [], outputs: [] }),
  inputGroups: declaredInputs,
  accept: acceptAllPorts,
  resolve(node, scope) {
    const computed = node.outputs.map((output) => resolveOutput(output, scope));
    return { outputs: mainGroup([...passedOn(scope.inputs), ...computed]) };
  },
  renamePort(node, from, to) {
    for (const output of node.outputs)
      output.expression = renamePortIn(output.expression, from, to);
  },
};

function resolveOutput(output: OutputSetting, scope: NodeScope): Port {
  const { name } = output;
  const place = { port: name, field: outputField(name) };
  const declared = output.type === undefined ? undefined : typeOf(output.type);
  const typed = scope.expression(output.expression, place);
  if (!typed) return { name, type: declared };
  if (declared && !isUntyped(typed) && !canConvert(typed.type, declared)) {
    const message = `The expression gives ${formatType(typed.type)}, which cannot become ${output.type}.`;
    scope.error('type-mismatch', message, place);
  }
  if (typed.kind === 'port') return { name, type: declared ?? typed.type, carries: typed.name };
  // A truth value is 1 or 0 on a port, as in PowerCenter.
  const inferred = typed.type.kind === 'boolean' ? INTEGER : typed.type;
  return { name, type: declared ?? inferred, isClock: typed.kind === 'clock' };
}
