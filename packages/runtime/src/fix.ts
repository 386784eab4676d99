import { analyse, applyFix, checkFunction, fixedText, userFunctionOf } from '@rowloom/mapping';
import { type Diagnostic, type Fix, present } from '@rowloom/values';
import type { Workspace } from './workspace.ts';

const MOST_FIXES = 10_000;

/** A fix moves the text after it, so each next problem is found anew. Returns how many were fixed. */
function fixEach(
  codes: readonly string[],
  problems: () => readonly Diagnostic[],
  apply: (problem: Diagnostic, fix: Fix) => void,
): number {
  for (let count = 0; ; count++) {
    const problem = problems().find(({ code, fixes }) => codes.includes(code) && fixes?.length);
    if (!problem || count >= MOST_FIXES) return count;
    apply(problem, present(problem.fixes?.[0]));
  }
}

/** Applies the first fix of each problem that has one of the codes, and saves. Returns how many. */
export function fixGraph(
  workspace: Workspace,
  kind: 'mapping' | 'mapplet',
  name: string,
  codes: readonly string[],
): number {
  const { content, revision } = workspace.project.read(kind, name);
  const scope = { ...workspace.scope(), isMapplet: kind === 'mapplet' };
  const count = fixEach(
    codes,
    () => analyse(content, scope).diagnostics,
    (problem, fix) => applyFix(content, problem, fix, scope),
  );
  if (count > 0) workspace.project.save(kind, name, content, { revision });
  return count;
}

export function fixFunction(workspace: Workspace, name: string, codes: readonly string[]): number {
  const { content, revision } = workspace.project.read('function', name);
  const all = workspace.scope().functions;
  const count = fixEach(
    codes,
    () => checkFunction(userFunctionOf(name, content), all).diagnostics,
    (_, fix) => {
      if (fix.kind === 'text') content.expression = fixedText(content.expression, fix);
    },
  );
  if (count > 0) workspace.project.save('function', name, content, { revision });
  return count;
}
