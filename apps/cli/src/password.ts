import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { passwordSchema } from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';

/** Asks twice, and shows nothing of what is typed. */
async function askHidden(): Promise<string> {
  const output = new Writable({ write: (_chunk, _encoding, done) => done() });
  const terminal = createInterface({ input: process.stdin, output, terminal: true });
  const lines = terminal[Symbol.asyncIterator]();
  const ask = async (question: string): Promise<string> => {
    process.stderr.write(question);
    const { value, done } = await lines.next();
    process.stderr.write('\n');
    if (done) throw new RowloomError('cancelled', 'Nothing was changed.');
    return value;
  };
  try {
    const password = checked(await ask('Password: '));
    if ((await ask('Once more: ')) === password) return password;
    throw new RowloomError('bad-password', 'The two passwords differ.');
  } finally {
    terminal.close();
  }
}

function checked(password: string): string {
  const [issue] = passwordSchema.safeParse(password).error?.issues ?? [];
  if (issue) throw new RowloomError('bad-password', `${issue.message}.`);
  return password;
}

/** From the terminal or from standard input, and never from an argument, which others on the machine can see. */
export async function readNewPassword(): Promise<string> {
  return process.stdin.isTTY
    ? askHidden()
    : checked((await text(process.stdin)).replace(/\r?\n$/, ''));
}
