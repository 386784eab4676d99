import { notifications } from '@mantine/notifications';
import { EXPORT_LIMITS } from '@rowloom/mapping';
import { countOf, RowloomError } from '@rowloom/values';
import { useEffect } from 'react';
import { useLocation } from 'wouter';
import { client, notifyError, refreshAll } from '../api.ts';
import { refuseUnless } from '../team/rights.tsx';

export const MIGRATION_PATH = '/migration';

function encoded(file: File): Promise<{ name: string; base64: string }> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () =>
      resolve({ name: file.name, base64: String(reader.result).split('base64,')[1] ?? '' });
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

export async function importExports(files: readonly File[]): Promise<void> {
  if (!refuseUnless('administrator', 'import, since exports bring connections and commands'))
    return;
  const id = notifications.show({
    message: `Importing ${countOf(files.length, 'file')}…`,
    loading: true,
    autoClose: false,
  });
  try {
    if (files.reduce((sum, { size }) => sum + size, 0) > EXPORT_LIMITS.droppedBytes)
      throw new RowloomError(
        'too-large',
        `These are more than ${EXPORT_LIMITS.droppedBytes / 2 ** 20} MB. Drop fewer at a time, or use "rowloom import".`,
      );
    const items = await client.migration.add.mutate({
      exports: await Promise.all(files.map(encoded)),
    });
    const renamed = items.flatMap(({ name, renamedFrom }) =>
      renamedFrom ? `${renamedFrom} is now ${name}.` : [],
    );
    await refreshAll();
    notifications.show({
      message: [`Imported ${countOf(items.length, 'object')}.`, ...renamed].join(' '),
      autoClose: renamed.length === 0,
      position: 'bottom-right',
    });
  } catch (error) {
    notifyError(error);
  } finally {
    notifications.hide(id);
  }
}

/** XML files may be dropped anywhere. It listens before a canvas does, which would take them for sources. */
export function useDroppedExports(): void {
  const [, navigate] = useLocation();
  useEffect(() => {
    const allow = (event: DragEvent): void => {
      if (event.dataTransfer?.types.includes('Files')) event.preventDefault();
    };
    const take = (event: DragEvent): void => {
      const files = [...(event.dataTransfer?.files ?? [])];
      allow(event);
      if (!files.some(({ name }) => /\.xml$/i.test(name))) return;
      event.stopPropagation();
      navigate(MIGRATION_PATH);
      void importExports(files);
    };
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    addEventListener('dragover', allow, options);
    addEventListener('drop', take, options);
    return () => listening.abort();
  }, [navigate]);
}
