import type { Project } from '@rowloom/project';
import { RowloomError } from '@rowloom/values';
import type { ProjectFiles } from '@rowloom/workflow';

export const SHARED_STATE = 'shared-state';

/** Gives a check of the files of one kind. */
function ownStateCheck(
  project: Project,
  kind: 'mapping' | 'workflow',
): <Content extends { readonly savedAs?: string }>(name: string, content: Content) => Content {
  let claims: ReadonlyMap<string | undefined, readonly string[]> | undefined;
  return (name, content) => {
    const { savedAs = name } = content;
    claims ??= project.claimsOf(kind);
    const namesake = claims.get(undefined)?.includes(savedAs) ? [savedAs] : [];
    const other = [...namesake, ...(claims.get(savedAs) ?? [])].find((one) => one !== name);
    if (other === undefined) return content;
    throw new RowloomError(
      SHARED_STATE,
      `${name} and ${other} would both keep their saved values as ${savedAs}. Give the file of the newer one a "savedAs" of its own, such as "${savedAs}-2".`,
    );
  };
}

/**
 * Refuses a file whose saved values go by the same name as another's, since each would move the
 * watermarks of the other past rows that it has not loaded. That is so for a copy by hand of a
 * renamed file, and for a new file under its old name. It looks at every file, so editing does without it.
 */
export function withOwnState(files: ProjectFiles, project: Project): ProjectFiles {
  const ownMapping = ownStateCheck(project, 'mapping');
  const ownWorkflow = ownStateCheck(project, 'workflow');
  return {
    ...files,
    mapping: (name) => ownMapping(name, files.mapping(name)),
    workflow: (name) => ownWorkflow(name, files.workflow(name)),
  };
}
