import { createInterface } from 'node:readline';
import { type Evaluated, evaluateExpressions, Project, WorkerPool } from '@rowloom/runtime';
import { present } from '@rowloom/values';
import type { Command } from 'commander';
import { INSTALLATION } from '../installation.ts';
import { FAILED, globalOptions } from '../invocation.ts';
import { printable } from '../text-table.ts';

const LINES_AT_ONCE = 200;

type Evaluate = (expressions: readonly string[]) => Promise<Evaluated[]>;

function expressionIn(line: string): string | undefined {
  try {
    const { expr }: { expr: unknown } = JSON.parse(line.replace(/^\ufeff/, ''));
    return typeof expr === 'string' ? expr : undefined;
  } catch {
    return undefined;
  }
}

async function answer(
  lines: readonly (readonly [number, string])[],
  evaluate: Evaluate,
): Promise<void> {
  const expressions = lines.map(([, line]) => expressionIn(line));
  const results = await evaluate(expressions.filter((text) => text !== undefined));
  const answers = lines.map(([number], index): Evaluated => {
    const error = `Line ${number} is not JSON of the form {"expr": "…"}.`;
    return expressions[index] === undefined ? { error, code: 'usage' } : present(results.shift());
  });
  console.log(answers.map((one) => JSON.stringify(one)).join('\n'));
}

/** Answers all the lines that have arrived at once, so that a file is quick and a dialogue works too. */
async function evaluateLines(evaluate: Evaluate): Promise<void> {
  const waiting: [number, string][] = [];
  let answering = Promise.resolve();
  let number = 0;
  for await (const line of createInterface({
    input: process.stdin,
    crlfDelay: Number.POSITIVE_INFINITY,
  })) {
    number++;
    if (line.trim() === '') continue;
    const count = waiting.push([number, line]);
    if (count === 1) answering = answering.then(() => answer(waiting.splice(0), evaluate));
    // Its failure is seen when it is awaited. Until then it must not count as unhandled.
    answering.catch(() => {});
    if (count >= LINES_AT_ONCE) await answering;
  }
  await answering;
}

function forPerson(text: string, result: Evaluated): string {
  if ('value' in result) return result.value === null ? 'NULL' : printable(result.value);
  const place = result.span && text.trim() !== '' ? ` (at character ${result.span.start + 1})` : '';
  return `error: ${printable(result.error)}${place}`;
}

async function evaluateGiven(text: string, _options: unknown, command: Command): Promise<void> {
  const { project: folder, json, env } = globalOptions(command);
  const project = Project.exists(folder) ? Project.open(folder, env) : undefined;
  const workers = new WorkerPool(INSTALLATION);
  const evaluate: Evaluate = (expressions) =>
    evaluateExpressions(workers, { expressions, project });
  try {
    workers.warm();
    if (text === '-') return await evaluateLines(evaluate);
    const result = present((await evaluate([text]))[0]);
    console.log(process.stdout.isTTY && !json ? forPerson(text, result) : JSON.stringify(result));
    if ('error' in result) process.exitCode = FAILED;
  } finally {
    await workers.close();
  }
}

export function addEvalCommand(program: Command): void {
  program
    .command('eval <expression>')
    .description(
      'give the value of a constant expression; with -, of each line {"expr": "…"} of the input',
    )
    // An expression may start with a minus sign or a comment.
    .allowUnknownOption()
    .action(evaluateGiven);
}
