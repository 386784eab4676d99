import {
  checkExpression,
  foldName,
  isUntyped,
  type PortTypes,
  type Typed,
} from '@rowloom/expression';
import { type Diagnostic, familyOf, formatType, isError } from '@rowloom/values';
import type { Link } from '../files/mapping.ts';
import { groupKey, parseEnd } from '../links.ts';
import { kindOf, type MappingNode } from '../nodes/index.ts';
import type { NodeScope, Port, PortGroup } from '../nodes/node-kind.ts';
import { type InputContext, type ResolvedInputs, resolveInputs } from './resolve-inputs.ts';
import type { ResolvedNode } from './resolved.ts';

type Report = InputContext['report'];

export function resolveNode(
  node: MappingNode,
  links: readonly Link[],
  resolved: ReadonlyMap<string, ResolvedNode>,
): { result: ResolvedNode; diagnostics: Diagnostic[] } {
  const diagnostics: Diagnostic[] = [];
  const report: Report = (severity, code, message, place) =>
    diagnostics.push({ code, severity, message, node: node.name, ...place });
  const kind = kindOf(node);
  const inputs = resolveInputs(kind.inputGroups(node), {
    name: node.name,
    links,
    resolved,
    report,
  });
  const expressions = new Map<string, Typed>();
  const resolution = kind.resolve(node, scopeOf(inputs, expressions, report));

  if (kind.role !== 'target') reportUnlinked(inputs, report);
  reportDuplicates(kind.role === 'target' ? inputs.groups : resolution.outputs, report);

  const originOf = (group: string): string | undefined => {
    if (kind.role === 'generator') return undefined;
    return kind.role === 'passive' ? inputs.origin : groupKey({ node: node.name, group });
  };
  const result: ResolvedNode = {
    node,
    inputs: inputs.groups,
    outputs: resolution.outputs.map((group) => ({ ...group, origin: originOf(group.name) })),
    expressions,
    flags: resolution.flags ?? inputs.flags,
    runnable:
      !diagnostics.some(isError) &&
      links.every((link) => resolved.get(parseEnd(link.from).node)?.runnable),
  };
  return { result, diagnostics };
}

function byFoldedName(ports: readonly Port[]): PortTypes {
  return new Map(ports.map((port) => [foldName(port.name), port]));
}

function scopeOf(
  { groups, flags }: ResolvedInputs,
  kept: Map<string, Typed>,
  report: Report,
): NodeScope {
  const inputs = groups[0]?.ports ?? [];
  const inputTypes = byFoldedName(inputs);
  const linked = new Set(inputs.filter((port) => port.from).map((port) => port.name));
  const expression: NodeScope['expression'] = (text, place, ports) => {
    const { typed, diagnostic } = checkExpression(text, ports ? byFoldedName(ports) : inputTypes);
    if (diagnostic)
      report('error', diagnostic.code, diagnostic.message, { ...place, span: diagnostic.span });
    if (typed) kept.set(place.field, typed);
    return typed;
  };
  return {
    inputs,
    flags,
    isLinked: (input) => linked.has(input),
    error: (code, message, place) => report('error', code, message, place),
    warn: (code, message, place) => report('warning', code, message, place),
    expression,
    condition(text, place, ports) {
      const typed = expression(text, place, ports);
      if (!typed || isUntyped(typed) || familyOf(typed.type) === 'number') return typed;
      const message = `This must give a truth value or a number, but gives ${formatType(typed.type)}.`;
      report('error', 'type-mismatch', message, { ...place, span: typed.span });
      return undefined;
    },
  };
}

function reportUnlinked({ groups }: ResolvedInputs, report: Report): void {
  for (const { ports } of groups) {
    // A group with no link at all has been reported as a whole.
    if (!ports.some((port) => port.from)) continue;
    for (const { name, type } of ports.filter((port) => !port.from)) {
      if (type)
        report('warning', 'unlinked-input', 'Nothing is linked to it, so it is always NULL.', {
          port: name,
        });
      else
        report('error', 'unlinked-input', 'Nothing is linked to it. Link it or remove it.', {
          port: name,
        });
    }
  }
}

function reportDuplicates(groups: readonly PortGroup[], report: Report): void {
  for (const [what, items] of [
    ['groups', groups],
    ['ports', groups[0]?.ports ?? []],
  ] as const) {
    for (const name of duplicateNames(items))
      report('error', 'duplicate-name', `Two of its ${what} are named ${name}.`);
  }
}

export function duplicateNames(items: readonly { readonly name: string }[]): string[] {
  const seen = new Set<string>();
  return items
    .map(({ name }) => name)
    .filter((name) => seen.size === seen.add(foldName(name)).size);
}
