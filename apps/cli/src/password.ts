import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { passwordSchema } from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';

async function askHidden(question: string): Promise<string> {
  const output = new Writable({ write: (_chunk, _encoding, done) => done() });
  const terminal = createInterface({ input: process.stdin, output, terminal: true });
  process.stderr.write(question);
  const answer = await terminal.question('').catch(() => undefined);
  terminal.close();
  process.stderr.write('\n');
  if (answer === undefined) throw new RowloomError('cancelled', 'Nothing was changed.');
  return answer;
}

/** From the terminal or from standard input, and never from an argument, which others on the machine can see. */
export async function readNewPassword(): Promise<string> {
  const { isTTY } = process.stdin;
  const given = isTTY
    ? await askHidden('Password: ')
    : (await text(process.stdin)).replace(/\r?\n$/, '');
  const [issue] = passwordSchema.safeParse(given).error?.issues ?? [];
  if (issue) throw new RowloomError('bad-password', `${issue.message}.`);
  if (isTTY && (await askHidden('Once more: ')) !== given)
    throw new RowloomError('bad-password', 'The two passwords differ.');
  return given;
}
