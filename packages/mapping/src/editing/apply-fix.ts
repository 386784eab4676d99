import { type Diagnostic, type Fix, RowloomError, type Span } from '@rowloom/values';
import { analyse } from '../analysis/analyse.ts';
import type { ProjectScope } from '../analysis/project-scope.ts';
import type { Graph } from '../files/mapping.ts';
import { parseGroup } from '../links.ts';
import { unusedPortsOf } from '../lints/unused-ports.ts';
import { formulasOf, type MappingNode } from '../nodes/index.ts';
import { carryPorts } from '../ports/carry.ts';
import { nodeNamed, removeGroup, rewriteEnds } from './edit-nodes.ts';
import { removePorts } from './edit-ports.ts';

export function fixedText(text: string, fix: { span: Span; text: string }): string {
  return text.slice(0, fix.span.start) + fix.text + text.slice(fix.span.end);
}

/** Carries out one of the fixes of a problem that the analysis of this very mapping found. */
export function applyFix(
  graph: Graph,
  problem: Diagnostic,
  fix: Fix,
  project?: ProjectScope,
): void {
  const node = nodeNamed(graph, problem.node ?? '');
  const { port = '', field } = problem;
  if (fix.kind === 'text') {
    const formula = formulasOf(node).find((one) => one.field === field);
    formula?.write(fixedText(formula.text, fix));
  } else if (fix.kind === 'removePorts') {
    removeWithFeeders(graph, node, fix.ports, project);
  } else if (fix.kind === 'carry') {
    const options = { onlyTo: fix.targets };
    const { isHeldBack, notes } = carryPorts(
      graph,
      parseGroup(fix.source),
      fix.ports,
      project,
      options,
    );
    if (isHeldBack) throw new RowloomError(problem.code, `Nothing was changed. ${notes.join(' ')}`);
  } else if (fix.kind === 'type' && 'outputs' in node) {
    for (const variable of node.variables ?? [])
      if (variable.name === port) variable.type = fix.type;
  } else if (fix.kind === 'settings') {
    for (const [key, value] of Object.entries(fix.settings))
      Object.assign(node, { [key]: value ?? undefined });
  } else if (fix.kind === 'removeGroup' && node.kind === 'router') {
    const { heir = port } = fix;
    rewriteEnds(graph, (end) =>
      end.node === node.name && end.group === port ? { ...end, group: heir } : end,
    );
    removeGroup(graph, node, port);
  }
}

/** Also removes the inputs that were there only to pass these ports on. What the user wrote stays. */
function removeWithFeeders(
  graph: Graph,
  node: MappingNode,
  ports: readonly string[],
  project?: ProjectScope,
): void {
  const unusedInputs = (): Map<MappingNode, string[]> => {
    const analysis = analyse(graph, project);
    return new Map(
      [...analysis.nodes.values()].map((resolved) => {
        const unused = new Set(unusedPortsOf(resolved, analysis));
        const spare = resolved.inputs.flatMap(({ ports: inputs }) => {
          const names = inputs.map(({ name }) => name).filter((name) => unused.has(name));
          return names.length < inputs.length && resolved.runnable ? names : [];
        });
        return [resolved.node, spare];
      }),
    );
  };
  const before = unusedInputs();
  let doomed: (readonly [MappingNode, readonly string[]])[] = [[node, ports]];
  while (doomed.length > 0) {
    for (const [owner, names] of doomed) removePorts(graph, owner, names);
    doomed = [...unusedInputs()]
      .map(
        ([owner, names]) =>
          [owner, names.filter((name) => !before.get(owner)?.includes(name))] as const,
      )
      .filter(([, names]) => names.length > 0);
  }
}
