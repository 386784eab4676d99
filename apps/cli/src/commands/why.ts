import type { Trace, TraceStep } from '@rowloom/mapping';
import { traceSaved } from '@rowloom/runtime';
import type { Cell } from '@rowloom/values';
import { type Command, InvalidArgumentError } from 'commander';
import { FAILED, inWorkspace, printResult } from '../invocation.ts';
import { type ChoiceOptions, choicesOf, withChoiceOptions } from '../run-choices.ts';
import { printable } from '../text-table.ts';

type Key = Readonly<Record<string, Cell>>;

interface WhyOptions extends ChoiceOptions {
  readonly task?: string;
  readonly node?: string;
}

function keyPart(text: string, earlier: Key = {}): Key {
  const [, port, value = ''] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (port === undefined) throw new InvalidArgumentError('It must be PORT=VALUE.');
  return { ...earlier, [port]: value === 'NULL' ? null : value };
}

function shown(value: Cell): string {
  return value === null ? 'NULL' : `'${value}'`;
}

function stepLines({ node, kind, summary, conditions, values, changes }: TraceStep): string[] {
  const own = kind === 'target' && changes.length > 0 ? [] : values.filter(({ isNew }) => isNew);
  const details = [
    ...conditions.map(
      ({ group, text, holds }) =>
        `${holds ? 'yes' : 'no '} ${group ? `${group}: ` : ''}${text.replace(/\s+/g, ' ')}`,
    ),
    ...changes.map(({ column, old, value }) => `${column}: ${shown(old)} → ${shown(value)}`),
    ...own.map(({ port, value }) => `${port} = ${shown(value)}`),
  ];
  return [`${node}: ${summary}`, ...details.map((line) => `  ${line}`)];
}

function traceLines({ steps, notes, verdict }: Trace): string[] {
  return [...steps.flatMap(stepLines), ...notes.map((note) => `note: ${note}`), verdict].map(
    printable,
  );
}

function why(name: string, key: Key, options: WhyOptions, command: Command): Promise<void> {
  const { task, node } = options;
  const choices = choicesOf(options, command);
  return inWorkspace(command, async (workspace) => {
    const trace = await traceSaved(workspace, { name, task, choices, question: { node, key } });
    printResult(command, trace, traceLines(trace));
    if (trace.steps.length === 0) process.exitCode = FAILED;
  });
}

export function addWhyCommand(program: Command): void {
  withChoiceOptions(program.command('why'))
    .description('follow one row through a mapping, and write nothing')
    .argument('<name>', 'a mapping or a workflow')
    .argument('<port=value...>', 'the key of the row', keyPart)
    .option('--task <task>', 'of a workflow, the task whose mapping to follow it through')
    .option(
      '--node <node>',
      'the node or node.group that has these ports (default: the first source)',
    )
    .action(why);
}
