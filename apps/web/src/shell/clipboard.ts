import { notifications } from '@mantine/notifications';
import { RowloomError } from '@rowloom/values';
import { notifyError } from '../api.ts';

export async function clipboard(): Promise<Clipboard> {
  if (isSecureContext) return navigator.clipboard;
  const message = 'The browser gives a page the clipboard only over https. Use Ctrl+C and Ctrl+V.';
  throw new RowloomError('no-clipboard', message);
}

/** @param message says that it is done */
export function copyText(text: string, message: string): void {
  clipboard()
    .then((board) => board.writeText(text))
    .then(() => notifications.show({ message, autoClose: 2500 }), notifyError);
}
