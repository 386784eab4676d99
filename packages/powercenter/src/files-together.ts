import { isDeepStrictEqual } from 'node:util';
import { isSameTable, type MappingNode, type TargetNode } from '@rowloom/mapping';

function targetsAmong(nodes: readonly MappingNode[]): TargetNode[] {
  return nodes.filter((node) => node.kind === 'target');
}

/** Targets that share a file write it together, so one that appended to another's rows is set up as that is. */
export function shareFiles(nodes: readonly MappingNode[]): void {
  const files = targetsAmong(nodes).filter(({ format }) => format);
  for (const node of files.filter(({ append }) => append)) {
    const { append, format, hashHeader } =
      files.find((one) => isSameTable(one, node) && !one.append) ?? node;
    if (isDeepStrictEqual(node.format, { ...format, header: node.format?.header }))
      Object.assign(node, { append, format, hashHeader });
  }
}

/** From file to file, PowerCenter hands on bytes, also those of UTF-8 under the name of another code page. */
export function passBytes(nodes: readonly MappingNode[]): void {
  const [encoding, ...others] = new Set(targetsAmong(nodes).map(({ format }) => format?.encoding));
  if (!encoding || encoding.startsWith('utf') || others.length > 0) return;
  for (const node of nodes)
    if ((node.kind === 'source' || node.kind === 'lookup') && node.format?.encoding === encoding)
      node.format = { ...node.format, exactEncoding: true };
}
