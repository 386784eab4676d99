import type { Notice, Task } from '@rowloom/mapping';
import { type Element, Settings } from '../element.ts';
import { withoutPasswords } from '../passwords.ts';
import type { Draft, Header } from './draft.ts';

// The tasks that reach beyond the databases: e-mails and commands.

const MAIL = 'mail';
const CODES = /%a<[^>]*>|%[bcdegilmnrtuvwyz]\b/g;

export function noticeOf(settings: Settings, place: string, draft: Draft): Notice {
  const plain = (label: string): string | undefined =>
    settings
      .get(label)
      ?.replaceAll('\\n', '\n')
      .replace(/%s\b/g, () => place);
  const notice = {
    connection: draft.tools.harvest.connection(MAIL, 'e-mail'),
    to: settings.get('Email User Name')?.replaceAll(';', ','),
    subject: plain('Email Subject'),
    message: plain('Email Text'),
  };
  const codes = new Set(`${notice.subject} ${notice.message}`.match(CODES));
  if (codes.size > 0)
    draft.check(
      place,
      'An e-mail has codes for attachments or figures, which are sent as they stand.',
      [...codes].join(' '),
    );
  return notice;
}

/** It arrives switched off. */
export function commandOf(task: Element, header: Header, draft: Draft): Task {
  const lines = task
    .inOrder('VALUEPAIR', 'EXECORDER')
    .map((pair) => withoutPasswords(pair.get('VALUE').trim()));
  const separator = new Settings(task).isOn('Fail task if any command fails') ? ' &&\n' : '\n';
  draft.check(
    header.name,
    'A command is switched off. Read it, mend its paths and passwords, and switch it on.',
  );
  return { kind: 'command', ...header, disabled: true, command: lines.join(separator) };
}
