import type { UserFunction } from '@rowloom/expression';
import { userFunctionOf } from '@rowloom/mapping';
import type { Project } from '@rowloom/project';
import { RowloomError } from '@rowloom/values';

/** A file that cannot be read is a problem only of the expressions that call it. */
export function readFunctions(project: Project): UserFunction[] {
  return project.list('function').map((name) => {
    try {
      return userFunctionOf(name, project.view('function', name).content);
    } catch (error) {
      if (error instanceof RowloomError) return { name, parameters: [], problem: error.message };
      throw error;
    }
  });
}
