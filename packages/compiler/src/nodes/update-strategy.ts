import type { UpdateStrategyNode } from '@rowloom/mapping';
import { sql } from '@rowloom/sql';
import { FLAG_CODES, flagOfCode, INTEGER, present } from '@rowloom/values';
import { firstError } from '../flow.ts';
import { convert } from '../lowering/convert.ts';
import type { NodeCompiler } from '../node-context.ts';

export const updateStrategy: NodeCompiler<UpdateStrategyNode> = {
  compile(_node, context, inputs) {
    const input = present(inputs[0]);
    const scope = context.scope(input.stream, 'expression');
    const given = context.expression('expression', input);
    const isTruth = given.type.kind === 'boolean' || given.type.kind === 'string';
    const { scalar, error } = scope.bind(isTruth ? convert(given, INTEGER, scope) : given);
    const branches = [FLAG_CODES.update, FLAG_CODES.delete, FLAG_CODES.reject]
      .map(sql.integer)
      .map((code) => ({ when: sql.equal(scalar, code), result: code }));
    const flag =
      scalar.kind === 'literal'
        ? sql.integer(FLAG_CODES[flagOfCode(Number(scalar.text))])
        : input.stream.define('flag', INTEGER, sql.cases(branches, sql.integer(FLAG_CODES.insert)));
    return [
      {
        ...input,
        flag,
        error: context.errorColumn(input.stream, firstError([input.error, error])),
      },
    ];
  },
};
