import { resolve } from 'node:path';
import { ENGINE_CHOICES, type EngineChoice, MOST_ERRORS, type RunChoices } from '@rowloom/mapping';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { wholeNumber } from './invocation.ts';

export interface ChoiceOptions {
  readonly param?: Readonly<Record<string, string>>;
  readonly paramFile?: string;
  readonly full?: boolean;
  readonly from?: string;
  readonly to?: string;
  readonly errorLimit?: number;
  readonly engine?: EngineChoice;
}

function parameter(text: string, earlier: ChoiceOptions['param']): ChoiceOptions['param'] {
  const [, name, value = ''] = /^\${0,2}([^$=\s]+)=(.*)$/s.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError('It must be NAME=VALUE.');
  return { ...earlier, [name]: value };
}

export function withChoiceOptions(command: Command): Command {
  return command
    .option('--param <name=value>', 'the value of a parameter; may be repeated', parameter)
    .option('--param-file <file>', 'a PowerCenter parameter file')
    .option(
      '--full',
      'read all rows whatever the watermarks say, and run the full variants of tasks',
    )
    .option('--from <value>', 'load a range of the incremental sources again, from this value')
    .option('--to <value>', 'the end of that range');
}

export function choicesOf(
  { param, paramFile, full, from, to, errorLimit, engine }: ChoiceOptions,
  command: Command,
): RunChoices {
  const backfill = from === undefined && to === undefined ? undefined : { from, to };
  if (full && backfill)
    command.error('error: --full reads everything, so it does not go with --from or --to.');
  return {
    parameters: param,
    parameterFile: paramFile && resolve(paramFile),
    full,
    backfill,
    errorLimit,
    engine,
  };
}

/** Those that only a run or a plan of all the rows has. */
export function withLoadOptions(command: Command): Command {
  const engine = new Option(
    '--engine <engine>',
    'where each mapping is computed; that of its task, or auto, by default',
  );
  return command
    .addOption(engine.choices(ENGINE_CHOICES))
    .option(
      '--error-limit <rows>',
      'leave out so many bad rows in each task, and keep them as rejects',
      wholeNumber(0, MOST_ERRORS),
    );
}
