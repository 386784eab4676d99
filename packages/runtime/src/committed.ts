import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { type Mapping, mappingSchema } from '@rowloom/mapping';
import { MAX_FILE_BYTES, type Project, parseJsonFile } from '@rowloom/project';
import { codeOf, messageOf, RowloomError } from '@rowloom/values';

export interface Committed {
  /** Its short hash and its subject. */
  readonly commit: string;
  /** Absent if the file is not in that commit. */
  readonly content?: Mapping;
}

function explained(error: unknown): RowloomError {
  if (codeOf(error) === 'ENOENT')
    return new RowloomError('no-git', 'Git is not installed. Install it, and put it on the PATH.');
  if (/not a git repository/i.test(messageOf(error)))
    return new RowloomError(
      'no-repository',
      'The project is in no git repository. Run "git init" in its folder, and commit.',
    );
  if (/does not have any commits/.test(messageOf(error)))
    return new RowloomError(
      'no-commit',
      'The git repository has no commit yet. Commit the project first.',
    );
  return new RowloomError('git-failed', messageOf(error).trim());
}

/** A mapping or a mapplet as the last commit has it, also under the name that it had at first. */
export async function committedGraph(
  project: Project,
  kind: 'mapping' | 'mapplet',
  name: string,
): Promise<Committed> {
  // Git's messages are told apart by their English text.
  const env = { ...process.env, LC_ALL: 'C' };
  const git = async (...args: string[]): Promise<Buffer> => {
    const options = {
      cwd: project.root,
      env,
      maxBuffer: MAX_FILE_BYTES,
      encoding: 'buffer',
    } as const;
    const { stdout } = await promisify(execFile)('git', args, options).catch((error) => {
      throw explained(error);
    });
    return stdout;
  };
  const commit = String(await git('log', '-1', '--no-show-signature', '--format=%h %s')).trim();
  const savedAs = project.savedAsOf(kind, name);
  const former = savedAs === undefined || project.has(kind, savedAs) ? [] : [savedAs];
  for (const known of [name, ...former]) {
    const file = `${kind}s/${known}.json`;
    if ((await git('ls-tree', 'HEAD', '--', file)).length === 0) continue;
    const bytes = await git('cat-file', 'blob', `HEAD:./${file}`);
    const content = parseJsonFile(bytes, mappingSchema, `${file} in the last commit`);
    return { commit, content: known === name ? content : { savedAs, ...content } };
  }
  return { commit };
}
