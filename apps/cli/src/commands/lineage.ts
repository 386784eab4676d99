import {
  type ColumnStep,
  diffGraphs,
  emptyMapping,
  hasChanges,
  type SettingChange,
} from '@rowloom/mapping';
import { columnLineage, committedGraph, sheetCsv, sheetRows } from '@rowloom/runtime';
import type { Command } from 'commander';
import { inWorkspace, printResult } from '../invocation.ts';
import { printable, textTable } from '../text-table.ts';

function stepLines(title: string, steps: readonly ColumnStep[]): string[] {
  if (steps.length === 0) return ['', `${title} nothing.`];
  const rows = steps.map((one) => [
    one.column,
    one.decides ? 'rows only' : 'value',
    `${one.mapping}/${one.node}`,
    one.distance > 1 ? one.via : '',
  ]);
  return ['', `${title}:`, ...textTable(['column', 'how', 'where', 'through'], rows, Infinity)];
}

function lineage(column: string, _options: unknown, command: Command): Promise<void> {
  return inWorkspace(command, ({ project }) => {
    const found = columnLineage(project, column);
    const uses = found.uses.map(
      ({ writes, mapping, node, takers }) =>
        `  in the ${writes ? 'target' : 'read'} ${mapping}/${[node, ...takers].join(', then ')}`,
    );
    const mentions = found.mentions.map(
      ({ name, part }) => `  named in the SQL of ${name}/${part}`,
    );
    printResult(command, found, [
      ...[found.column, ...uses, ...mentions, ...found.gaps].map(printable),
      ...stepLines('Fed by', found.upstream),
      ...stepLines('Feeds', found.downstream),
    ]);
  });
}

function changeLine({ setting, before = '(none)', after = '(none)' }: SettingChange): string {
  return `  ${setting}: ${before} -> ${after}`;
}

function diff(name: string, _options: unknown, command: Command): Promise<void> {
  return inWorkspace(command, async ({ project }) => {
    const isMapplet =
      !project.list('mapping').includes(name) && project.list('mapplet').includes(name);
    const kind = isMapplet ? 'mapplet' : 'mapping';
    const now = project.read(kind, name).content;
    const { commit, content } = await committedGraph(project, kind, name);
    const found = diffGraphs(content ?? emptyMapping(), now);
    const nodes = found.nodes.filter(({ state }) => state !== 'same');
    const wires = found.wires.filter(({ state }) => state !== 'same');
    const changed = hasChanges(found);
    const lines = [
      `${name} ${content ? `has ${changed ? '' : 'not '}changed` : 'is new'} since ${commit}`,
      ...found.settings.map(changeLine),
      ...nodes.flatMap((node) => [
        `${node.state} node ${node.name}`,
        ...node.changes.map(changeLine),
      ]),
      ...wires.flatMap(({ state, id, added, removed }) => [
        `${state} wire ${id}`,
        ...removed.map(({ from, to }) => `  - ${from} -> ${to}`),
        ...added.map(({ from, to }) => `  + ${from} -> ${to}`),
      ]),
    ];
    printResult(
      command,
      { commit, isNew: !content, changed, settings: found.settings, nodes, wires },
      lines.map(printable),
    );
  });
}

function sheet(name: string, _options: unknown, command: Command): Promise<void> {
  return inWorkspace(command, ({ project }) => {
    const rows = sheetRows(project, name);
    printResult(command, { rows }, [sheetCsv(rows).trimEnd()]);
  });
}

export function addLineageCommands(program: Command): void {
  program
    .command('lineage <column>')
    .description('show what feeds CONNECTION:TABLE.COLUMN, and what it feeds')
    .action(lineage);
  program
    .command('diff <name>')
    .description('compare a mapping or a mapplet with the last git commit')
    .action(diff);
  program
    .command('sheet <name>')
    .description('print the source-to-target sheet of a mapping as CSV')
    .action(sheet);
}
