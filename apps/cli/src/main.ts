import { ENVIRONMENT_VARIABLE } from '@rowloom/mapping';
import { describeDiagnostic, toDiagnostic } from '@rowloom/values';
import { Command, CommanderError, Option } from 'commander';
import { recordCommands } from './audit.ts';
import { addAccountCommands } from './commands/accounts.ts';
import { addCompareCommand } from './commands/compare.ts';
import { addConnectionCommands } from './commands/connection.ts';
import { addEnvironmentCommands } from './commands/environment.ts';
import { addEvalCommand } from './commands/eval.ts';
import { addImportCommands } from './commands/import.ts';
import { addInitCommand } from './commands/init.ts';
import { addLineageCommands } from './commands/lineage.ts';
import { addNewCommand } from './commands/new.ts';
import { addPreviewCommand } from './commands/preview.ts';
import { addRenameCommand } from './commands/rename.ts';
import { addRunCommands } from './commands/run.ts';
import { addHistoryCommands } from './commands/runs.ts';
import { addStartCommand } from './commands/start.ts';
import { addStateCommands } from './commands/state.ts';
import { addTestCommand } from './commands/test.ts';
import { addUpkeepCommands } from './commands/upkeep.ts';
import { addValidateCommand } from './commands/validate.ts';
import { addWhyCommand } from './commands/why.ts';
import { FAILED, printJson, WRONG_USAGE } from './invocation.ts';
import { printable } from './text-table.ts';

declare const ROWLOOM_VERSION: string;

// Usage errors come before options are parsed, and must be JSON too.
const wantsJson = process.argv.includes('--json');

const program = new Command('rowloom')
  .description('Design, preview and run mappings that load dimensions and facts.')
  .version(ROWLOOM_VERSION)
  .option('--project <dir>', 'the project folder', '.')
  .addOption(new Option('--env <name>', 'the environment to work in').env(ENVIRONMENT_VARIABLE))
  .option('--json', 'print JSON, and nothing else, on standard output')
  .configureHelp({ showGlobalOptions: true })
  .exitOverride();

addInitCommand(program);
addStartCommand(program);
addConnectionCommands(program);
addEnvironmentCommands(program);
addNewCommand(program);
addRenameCommand(program);
addValidateCommand(program);
addPreviewCommand(program);
addWhyCommand(program);
addRunCommands(program);
addTestCommand(program);
addHistoryCommands(program);
addStateCommands(program);
addEvalCommand(program);
addLineageCommands(program);
addImportCommands(program);
addCompareCommand(program);
addAccountCommands(program);
addUpkeepCommands(program);
recordCommands(program);

// Windows would look for git or sh in the project's folder first.
if (process.platform === 'win32') process.env.NoDefaultCurrentDirectoryInExePath = '1';

// A reader such as `head` may close the pipe early.
process.stdout.on('error', () => {});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : WRONG_USAGE;
    const message =
      error.code === 'commander.help' ? 'Name a command.' : error.message.replace(/^error: /, '');
    if (wantsJson && error.exitCode !== 0)
      printJson({ status: 'failed', code: 'usage', error: message });
  } else {
    process.exitCode = FAILED;
    const diagnostic = toDiagnostic(error);
    const message = describeDiagnostic(diagnostic);
    if (wantsJson) printJson({ status: 'failed', code: diagnostic.code, error: message });
    else console.error(`error: ${printable(message)}`);
  }
}
