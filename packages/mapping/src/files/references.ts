import { referenceParts, sameName, tokenise } from '@rowloom/expression';
import { formulasOf } from '../nodes/index.ts';
import type { FileContents } from './file-kinds.ts';
import type { ItemKind } from './folders.ts';
import type { Mapping } from './mapping.ts';

export interface Renaming {
  readonly kind: ItemKind;
  readonly from: string;
  readonly to: string;
}

/** The kinds of file that can refer to another. */
export const REFERRING_KINDS = ['workflow', 'mapping', 'mapplet', 'function', 'test'] as const;

export type ReferringKind = (typeof REFERRING_KINDS)[number];

function followed(name: string, kind: ItemKind, renaming: Renaming): string {
  return kind === renaming.kind && name === renaming.from ? renaming.to : name;
}

/** Texts and comments are left as they are. */
function withCalls(text: string, { kind, from, to }: Renaming): string {
  if (kind !== 'function') return text;
  const calls = tokenise(text).filter((token) => {
    const { prefix, name } = referenceParts(token.text);
    return token.kind === 'reference' && prefix === 'UDF' && sameName(name, from);
  });
  return calls.reduceRight(
    (rest, { start, end }) => `${rest.slice(0, start)}:UDF.${to}${rest.slice(end)}`,
    text,
  );
}

function followInGraph({ nodes, parameters = [] }: Mapping, renaming: Renaming): void {
  for (const node of nodes) {
    if (node.kind === 'mapplet') node.mapplet = followed(node.mapplet, 'mapplet', renaming);
    for (const { text, write } of formulasOf(node)) {
      const changed = withCalls(text, renaming);
      if (changed !== text) write(changed);
    }
  }
  for (const parameter of parameters)
    if (parameter.value) parameter.value = withCalls(parameter.value, renaming);
}

/** Makes a file's references follow a rename, in place. Tasks keep their names, as their saved state does. */
export const FOLLOW_RENAME: {
  readonly [Kind in ReferringKind]: (content: FileContents[Kind], renaming: Renaming) => void;
} = {
  mapping: followInGraph,
  mapplet: followInGraph,
  function(content, renaming) {
    content.expression = withCalls(content.expression, renaming);
  },
  test(test, renaming) {
    test.mapping = followed(test.mapping, 'mapping', renaming);
    if (test.as) test.as.workflow = followed(test.as.workflow, 'workflow', renaming);
  },
  workflow({ tasks, links }, renaming) {
    for (const link of links) link.condition &&= withCalls(link.condition, renaming);
    for (const task of tasks) {
      if (task.kind === 'workflow') task.workflow = followed(task.workflow, 'workflow', renaming);
      if (task.kind === 'decision') task.condition = withCalls(task.condition, renaming);
      if (task.kind === 'assignment')
        for (const one of task.assignments) one.expression = withCalls(one.expression, renaming);
      if (task.kind === 'mapping')
        for (const variant of [task, task.full])
          if (variant?.mapping) variant.mapping = followed(variant.mapping, 'mapping', renaming);
    }
  },
};
