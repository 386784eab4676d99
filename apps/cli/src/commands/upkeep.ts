import { resolve } from 'node:path';
import { describeAuditEntry } from '@rowloom/mapping';
import { backUp, prune, restoreBackup } from '@rowloom/runtime';
import { countOf } from '@rowloom/values';
import type { Command } from 'commander';
import { withAudit } from '../audit.ts';
import { printResult, projectOf, wholeNumber } from '../invocation.ts';
import { printable, textTable } from '../text-table.ts';

function audit(words: string[], { limit }: { limit: number }, command: Command): Promise<void> {
  return withAudit(projectOf(command), async (_record, log) => {
    const entries = await log.list({ search: words.join(' '), limit });
    const rows = entries.map((entry) => [
      `${entry.at.slice(0, 19)}Z`,
      entry.user,
      entry.via === 'designer' ? 'browser' : entry.via,
      entry.runId ?? '',
      describeAuditEntry(entry),
    ]);
    const lines =
      rows.length > 0
        ? textTable(['when', 'who', 'from', 'run', 'what'], rows, Number.POSITIVE_INFINITY)
        : ['Nothing is recorded.'];
    printResult(command, { entries }, lines);
  });
}

function backup(given: string, _options: unknown, command: Command): Promise<void> {
  const [project, file] = [projectOf(command), resolve(given)];
  return withAudit(project, async (record) => {
    const files = await backUp(project, file);
    await record({ action: 'backed up', subject: '.rowloom', detail: `to ${file}` });
    printResult(command, { file, files }, [
      `Saved ${countOf(files, 'file')} in ${printable(file)}.`,
      'It has the passwords of the connections, so keep it as safe as those.',
    ]);
  });
}

async function restore(given: string, _options: unknown, command: Command): Promise<void> {
  const [project, file] = [projectOf(command), resolve(given)];
  const replaced = await restoreBackup(project, file);
  await withAudit(project, (record) =>
    record({ action: 'restored', subject: '.rowloom', detail: `from ${file}` }),
  );
  printResult(command, { file, replaced }, [
    `Restored .rowloom from ${printable(file)}.`,
    ...(replaced ? [`What was there is now in ${printable(replaced)}.`] : []),
  ]);
}

function pruneNow(_options: unknown, command: Command): Promise<void> {
  const project = projectOf(command);
  return withAudit(project, async (_record, log) => {
    const pruned = await prune(project, log);
    const { runs, rejectFiles, auditEntries } = pruned;
    const counts = `${countOf(runs, 'run')}, ${countOf(rejectFiles, 'file')} of rejects and ${countOf(auditEntries, 'line')} of the audit log`;
    const line = project.settings.keep
      ? `Removed ${counts}.`
      : 'All is kept, since rowloom.json has no "keep".';
    printResult(command, pruned, [line]);
  });
}

export function addUpkeepCommands(program: Command): void {
  program
    .command('audit [words...]')
    .description('show who changed, ran, undid or reset what')
    .option('--limit <number>', 'the newest so many', wholeNumber(1, 1_000_000), 50)
    .action(audit);
  program
    .command('backup <file>')
    .description('save .rowloom in a zip file, even while it is in use')
    .action(backup);
  program
    .command('restore <file>')
    .description('put a backup in the place of .rowloom, which is moved aside')
    .action(restore);
  program
    .command('prune')
    .description('remove what "keep" in rowloom.json lets go')
    .action(pruneNow);
}
