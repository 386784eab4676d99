import { decodeParts, isUntyped, renamePortIn, type Typed } from '@rowloom/expression';
import { flagOfCode, ROW_FLAGS, type RowFlag } from '@rowloom/values';
import { z } from 'zod';
import {
  declaredInputs,
  inputsSchema,
  mainGroup,
  type NodeKind,
  nodeHeader,
  passedOn,
} from './node-kind.ts';
import { acceptAllPorts } from './wire.ts';

export const updateStrategySchema = z.strictObject({
  kind: z.literal('updateStrategy'),
  ...nodeHeader,
  expression: z.string(),
  inputs: inputsSchema,
});

export type UpdateStrategyNode = z.infer<typeof updateStrategySchema>;

export const updateStrategy: NodeKind<UpdateStrategyNode> = {
  label: 'Update Strategy',
  summary: 'Flags rows to insert, update, delete or reject',
  prefix: 'upd',
  role: 'active',
  create: (name) => ({ kind: 'updateStrategy', name, expression: '', inputs: [] }),
  inputGroups: declaredInputs,
  accept: acceptAllPorts,
  resolve(node, scope) {
    const typed = scope.condition(node.expression, { field: 'expression' });
    return {
      outputs: mainGroup(passedOn(scope.inputs)),
      flags: new Set(typed ? possibleFlags(typed) : []),
    };
  },
  renamePort(node, from, to) {
    node.expression = renamePortIn(node.expression, from, to);
  },
};

/** The flags that an expression can give, as far as can be told without data. */
function possibleFlags(typed: Typed | undefined): readonly RowFlag[] {
  if (!typed || typed.kind === 'null') return ['insert'];
  if (isUntyped(typed)) return [];
  if (typed.kind === 'literal') return [flagOfCode(Number(typed.text))];
  if (typed.kind === 'call' && typed.name === 'IIF')
    return [typed.args[1], typed.args[2]].flatMap(possibleFlags);
  if (typed.kind === 'call' && typed.name === 'DECODE') {
    const { results, fallback } = decodeParts(typed.args);
    return [...results, fallback].flatMap(possibleFlags);
  }
  return ROW_FLAGS;
}
