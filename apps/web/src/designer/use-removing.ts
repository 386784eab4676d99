import { notifications } from '@mantine/notifications';
import { type Mapping, removeAndHeal } from '@rowloom/mapping';
import { useAnalysed } from './editor.ts';

/** Deletes nodes within an edit, and says what that changes for the rows. */
export function useRemoving(): (mapping: Mapping, names: readonly string[]) => void {
  const { project } = useAnalysed();
  return (mapping, names) => {
    for (const message of removeAndHeal(mapping, names, project)) notifications.show({ message });
  };
}
