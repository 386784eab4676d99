import { foldName, type Reach, typedParts } from '@rowloom/expression';
import type { Diagnostic } from '@rowloom/values';
import { isError } from '@rowloom/values';
import type { Link } from '../files/mapping.ts';
import { groupKey, MAIN_GROUP, parseEnd } from '../links.ts';
import { inputListsOf, kindOf, type MappingNode, portLists, roleOf } from '../nodes/index.ts';
import type { RowFacts } from '../nodes/node-kind.ts';
import { bindNode, parameterProblems, textsOf, undeclaredInQuotes } from '../parameters/bind.ts';
import { parametersAt } from '../parameters/of-mapping.ts';
import type { ResolvedParameters } from '../parameters/resolve.ts';
import { Checks } from './checks.ts';
import { connectionNamed, placed } from './placed.ts';
import type { Surroundings } from './project-scope.ts';
import { type InputContext, type ResolvedInputs, resolveInputs } from './resolve-inputs.ts';
import type { ResolvedNode } from './resolved.ts';

type Report = InputContext['report'];

interface Context {
  /** Those that come before it. */
  readonly nodes: ReadonlyMap<string, ResolvedNode>;
  readonly reach: Reach;
  readonly parameters: ResolvedParameters;
  readonly around: Surroundings;
}

export function resolveNode(
  node: MappingNode,
  links: readonly Link[],
  context: Context,
): { result: ResolvedNode; diagnostics: Diagnostic[] } {
  const { nodes: resolved, around } = context;
  const diagnostics: Diagnostic[] = [];
  const note = (diagnostic: Diagnostic): void =>
    void diagnostics.push({ ...diagnostic, node: node.name });
  const report: Report = (severity, code, message, place) =>
    note({ code, severity, message, ...place });
  const kind = kindOf(node);
  const parameters = parametersAt(node, context.parameters, around);
  const texts = textsOf(node);
  for (const problem of parameterProblems(texts, parameters)) note(problem);
  for (const problem of undeclaredInQuotes(texts, parameters)) note(problem);
  const { bound, connection } = placed(
    node,
    bindNode(node, parameters, note, (name) => connectionNamed(name, around)?.kind),
    around,
  );
  // The links of a mapplet that cannot be found would each be reported as well.
  const isMissing = node.kind === 'mapplet' && !node.relayed;
  const lists = inputListsOf(node);
  const inputs = resolveInputs(kind.inputGroups(node, lists), {
    name: node.name,
    links: isMissing ? [] : links,
    resolved,
    report,
  });
  const checks = new Checks(inputs, context.reach, note, {
    parameters,
    connection,
    lastRun: around.state?.lastRun,
  });
  for (const [at, { ports }] of inputs.groups.entries()) {
    const isShared = at > 0 && lists[at]?.inputs === lists[0]?.inputs;
    for (const [index, setting] of isShared ? [] : (lists[at]?.inputs.entries() ?? []))
      checks.defaultOf(setting, ports[index]?.type);
  }
  const resolution = kind.resolve(node, checks);

  if (node.kind !== 'target') reportUnlinked(inputs, report);
  const named = [MAIN_GROUP, ...lists.map(({ name }) => name)].map((group) =>
    portLists(node, group).flat(),
  );
  for (const [what, sets] of [
    ['groups', [resolution.outputs, inputs.groups]],
    ['ports', [...named, resolution.outputs[0]?.ports ?? []]],
  ] as const) {
    for (const name of new Set(sets.flatMap(duplicateNames)))
      report('error', 'duplicate-name', `Two of its ${what} are named ${name}.`);
  }

  const role = roleOf(node);
  const streamOf = (group: string, index: number): RowFacts => {
    if (role === 'relay') return inputs.streams[index] ?? {};
    if (role === 'generator') return {};
    return {
      flags: resolution.flags ?? inputs.flags,
      origin: role === 'passive' ? inputs.origin : groupKey({ node: node.name, group }),
      increment: resolution.increment ?? inputs.streams.find((one) => one.increment)?.increment,
    };
  };
  const lookups = [...checks.expressions.values()].flatMap((typed) =>
    [...typedParts(typed)].filter((part) => part.kind === 'lookup'),
  );
  const calls = [...new Set(lookups.filter(({ keys }) => !keys).map((call) => call.node))];
  const needed = [...links.map((link) => parseEnd(link.from).node), ...calls];
  const result: ResolvedNode = {
    node,
    written: node,
    bound,
    connection,
    inputs: inputs.groups,
    outputs: resolution.outputs.map((group, index) => ({
      ...group,
      ...streamOf(group.name, index),
    })),
    expressions: checks.expressions,
    reaches: checks.reaches,
    variables: resolution.variables,
    calls,
    searches: [...new Set(lookups.filter(({ keys }) => keys).map((call) => call.node))],
    flags: resolution.flags ?? inputs.flags,
    runnable:
      !diagnostics.some(isError) &&
      !isMissing &&
      checks.isWhole &&
      needed.every((name) => resolved.get(name)?.runnable),
  };
  return { result, diagnostics };
}

function reportUnlinked({ groups }: ResolvedInputs, report: Report): void {
  for (const { name: group, ports } of groups) {
    const nothing = `Nothing is linked to it${group && ` in ${group}`}`;
    // A group with no link at all has been reported as a whole.
    if (!ports.some((port) => port.from)) continue;
    for (const { name, type, notNull } of ports.filter((port) => !port.from)) {
      if (type && notNull) continue;
      if (type)
        report(
          'warning',
          'unlinked-input',
          `${nothing}, so it is ${group ? 'NULL in those rows' : 'always NULL'}.`,
          {
            port: name,
          },
        );
      else
        report('error', 'unlinked-input', `${nothing}. Link it or remove it.`, {
          port: name,
        });
    }
  }
}

export function duplicateNames(items: readonly { readonly name: string }[]): string[] {
  const seen = new Set<string>();
  return items
    .map(({ name }) => name)
    .filter((name) => seen.size === seen.add(foldName(name)).size);
}
