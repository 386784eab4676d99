import { type Diagnostic, isError } from '@rowloom/values';
import type { Analysis, ResolvedNode } from '../analysis/resolved.ts';
import type { Graph } from '../files/mapping.ts';
import { parseGroup } from '../links.ts';
import type { Expansion } from './expand.ts';

function entriesOf(
  owner: string,
  entries: Expansion['entries'],
): { group: string; entry: string }[] {
  return [...entries].flatMap(([key, entry]) => {
    const { node, group } = parseGroup(key);
    return node === owner ? { group, entry } : [];
  });
}

/** A problem within a mapplet is shown at the node that uses it. Its lints are shown in the mapplet itself. */
export function atOwners(
  diagnostics: readonly Diagnostic[],
  { owners, entries }: Pick<Expansion, 'owners' | 'entries'>,
): Diagnostic[] {
  return diagnostics.flatMap((diagnostic) => {
    const { node = '', port, code, severity, message } = diagnostic;
    const owner = owners.get(node);
    if (owner === undefined) return [diagnostic];
    const isEntry = entriesOf(owner, entries).some(({ entry }) => entry === node);
    if (isEntry && code !== 'dead-end' && code !== 'unused-port')
      return [{ code, severity, message, port, node: owner }];
    if (!isError(diagnostic) && code !== 'no-value') return [];
    const place = [node.slice(owner.length + 1), port].filter(Boolean).join('.');
    const plain = message.replaceAll(`${owner}#`, '');
    return [{ code, severity, node: owner, message: `In the mapplet, at ${place}: ${plain}` }];
  });
}

/** The analysis of a graph as its author sees it, in which each mapplet is one node. */
export function collapsed(
  analysis: Analysis,
  written: Graph,
  { owners, entries }: Expansion,
): Analysis {
  if (!written.nodes.some(({ kind }) => kind === 'mapplet')) return analysis;
  const originals = new Map(written.nodes.map((node) => [node.name, node]));
  const nodes = [...analysis.nodes].flatMap(([name, resolved]): [string, ResolvedNode][] => {
    const node = originals.get(name);
    if (!node || owners.has(name)) return [];
    if (node.kind !== 'mapplet') return [[name, resolved]];
    const inputs = entriesOf(name, entries).flatMap(({ group, entry }) =>
      (analysis.nodes.get(entry)?.inputs ?? []).map((one) => ({ ...one, name: group })),
    );
    const outputs = resolved.outputs.map((group) => ({
      ...group,
      ports: group.ports.map((port) => ({ ...port, carries: undefined })),
    }));
    return [[name, { ...resolved, node, written: node, inputs, outputs }]];
  });
  return { ...analysis, nodes: new Map(nodes) };
}
