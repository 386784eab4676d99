import type { Project } from '@rowloom/project';
import { RowloomError } from '@rowloom/values';

/**
 * Gives a check of the files of one kind. A copy that was made by hand of a renamed file has its
 * `savedAs`, and each would move the watermarks of the other past rows that it has not loaded.
 */
export function ownStateCheck(
  project: Project,
  kind: 'mapping' | 'workflow',
): <Content extends { readonly savedAs?: string }>(name: string, content: Content) => Content {
  let claims: ReadonlyMap<string | undefined, readonly string[]> | undefined;
  return (name, content) => {
    const { savedAs } = content;
    if (savedAs === undefined) return content;
    claims ??= project.claimsOf(kind);
    const isNamesake = claims.get(undefined)?.includes(savedAs);
    const other = isNamesake ? savedAs : claims.get(savedAs)?.find((one) => one !== name);
    if (other === undefined) return content;
    throw new RowloomError(
      'shared-state',
      `${name} and ${other} would both keep their saved values as ${savedAs}. Give the file of the newer one a "savedAs" of its own, such as "${savedAs}-2".`,
    );
  };
}
