import {
  EARLY_FACTS,
  TEMPLATE_KINDS,
  type TemplateKind,
  type TemplateOptions,
} from '@rowloom/mapping';
import { newMapping, parseTableAddress } from '@rowloom/runtime';
import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import { inWorkspace, printResult } from '../invocation.ts';
import { printable } from '../text-table.ts';
import { addFileOptions, type FileOptions, fileChoicesIn } from './file-options.ts';
import { addRefreshCommand } from './refresh.ts';
import { columnList, tableOption } from './table-options.ts';

interface DimensionOption {
  readonly into: string;
  readonly table: string;
  readonly key: string[];
}

interface NewOptions extends TemplateOptions, FileOptions {
  readonly source: string;
  readonly target: string;
  readonly replace?: boolean;
  readonly dimension?: readonly DimensionOption[];
}

function dimensionList(text: string, earlier: readonly DimensionOption[] = []): DimensionOption[] {
  const [, into, table, key = ''] = /^([^=:]+)=([^:]+:[^:]+)(?::(.+))?$/.exec(text) ?? [];
  if (into && table) return [...earlier, { into, table, key: columnList(key) }];
  throw new InvalidArgumentError(
    'It must be COLUMN=CONNECTION:TABLE, with :KEY after it if need be.',
  );
}

function keyNumber(text: string): number {
  if (/^-?\d{1,15}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number.');
}

function create(
  kind: TemplateKind,
  name: string,
  options: NewOptions,
  command: Command,
): Promise<void> {
  return inWorkspace(command, async (workspace) => {
    const [source, target] = [
      parseTableAddress(workspace, options.source),
      parseTableAddress(workspace, options.target),
    ];
    const dimensions = options.dimension?.map(({ table, ...use }) => ({
      ...use,
      ...parseTableAddress(workspace, table),
    }));
    const notes = await newMapping(workspace, {
      ...options,
      kind,
      name,
      source,
      sourceFile: fileChoicesIn(options),
      target,
      dimensions,
    });
    const file = `mappings/${name}.json`;
    printResult(command, { kind: 'mapping', name, file, notes }, [
      ...notes.map((note) => `note: ${printable(note)}`),
      `Wrote ${file}. See what it would do with: rowloom preview ${name}`,
    ]);
  });
}

export function addNewCommand(program: Command): void {
  const command = program
    .command('new')
    .description('write an ordinary, editable mapping from a template')
    .addArgument(new Argument('<kind>', 'the template').choices(TEMPLATE_KINDS))
    .argument('<name>', 'the name of the mapping')
    .requiredOption('--source <connection:table>', 'the table or file to read', tableOption)
    .requiredOption('--target <connection:table>', 'the table or file to write', tableOption)
    .option('--key <columns>', "the business key (default: the source's primary key)", columnList)
    .option('--ignore <columns>', 'columns that are copied but not compared', columnList)
    .option('--changed-at <column>', 'load incrementally by this column')
    .option('--order-by <column>', 'of several rows with one key, the greatest in this counts')
    .option('--deletes', 'retire or delete the keys that have left the source')
    .option('--create-target', 'have the first run create the target')
    .option('--replace', 'write over a mapping of this name, as after a column is added')
    .option('--surrogate-key <column>', 'the generated key (default: sk)')
    .option('--valid-from <column>', 'the start of a version (default: valid_from)')
    .option('--valid-to <column>', 'the end of a version (default: valid_to)')
    .option('--open-end <date>', 'scd2: the end of a current version, such as 9999-12-31')
    .option('--current-flag <column>', 'scd2: a column that marks the current version')
    .option('--flag-values <current,closed>', 'scd2: its values (default: 1,0 or Y,N)', columnList)
    .option('--version-column <column>', 'scd2: a column that numbers the versions of a key')
    .option('--no-dates', 'scd2: versions have only the flag or the number')
    .option('--overwrite <columns>', 'scd2: type 1 columns, changed in all versions', columnList)
    .option('--previous <columns>', 'scd3: the columns whose previous value is kept', columnList)
    .option('--unknown-member', 'insert a row for facts that have no member')
    .option('--unknown-key <number>', 'its surrogate key (default: -1)', keyNumber)
    .option(
      '--dimension <column=connection:table[:key]>',
      'fact: fill a column with the surrogate key of a dimension; may be repeated',
      dimensionList,
    )
    .option('--as-of <column>', 'fact: the date at which versions are looked up')
    .addOption(
      new Option(
        '--early-facts <choice>',
        'fact: what one gets that is older than every version (default: first)',
      ).choices(EARLY_FACTS),
    )
    .action(create);
  addFileOptions(command);
  addRefreshCommand(program);
}
