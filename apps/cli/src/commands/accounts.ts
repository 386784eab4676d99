import type { Accounts } from '@rowloom/accounts';
import {
  AUDITED,
  itemNameSchema,
  nameProblem,
  ROLES,
  type Role,
  roleWithArticle,
  TOKEN_DAYS,
  userNameSchema,
} from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';
import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import { type Recorder, withAudit } from '../audit.ts';
import { printResult, projectOf, wholeNumber } from '../invocation.ts';
import { readNewPassword } from '../password.ts';
import { textTable } from '../text-table.ts';

function userName(text: string): string {
  const { data, error } = userNameSchema.safeParse(text);
  if (data === undefined) throw new InvalidArgumentError(`${error.issues[0]?.message}.`);
  return data;
}

function tokenName(text: string): string {
  const problem = nameProblem(itemNameSchema, text);
  if (problem) throw new InvalidArgumentError(`${problem}.`);
  return text;
}

/** @param mayBegin whether this can be what gives the project accounts */
async function withAccounts(
  command: Command,
  work: (accounts: Accounts, record: Recorder) => Promise<void>,
  mayBegin = false,
): Promise<void> {
  const project = projectOf(command);
  if (!project.hasAccounts && !mayBegin)
    throw new RowloomError(
      'not-found',
      'The project has no accounts. Add one with "rowloom user add".',
    );
  const { Accounts } = await import('@rowloom/accounts');
  const accounts = await Accounts.open(project);
  await withAudit(project, (record) => work(accounts, record)).finally(() => accounts.close());
}

function listUsers(_options: unknown, command: Command): Promise<void> {
  return withAccounts(command, async (accounts) => {
    const users = await accounts.users.list();
    const rows = users.map(({ name, role, createdAt }) => [name, role, createdAt.slice(0, 10)]);
    printResult(command, { users }, textTable(['user', 'role', 'since'], rows));
  });
}

async function addUser(name: string, { role }: { role: Role }, command: Command): Promise<void> {
  const password = await readNewPassword();
  const add = async ({ users }: Accounts, record: Recorder): Promise<void> => {
    await users.add({ name, role, password });
    await record(AUDITED.created({ kind: 'user', name, role }));
    printResult(command, { name, role }, [`Added ${name} as ${roleWithArticle(role)}.`]);
  };
  await withAccounts(command, add, true);
}

function setRole(name: string, role: Role, _options: unknown, command: Command): Promise<void> {
  return withAccounts(command, async ({ users }, record) => {
    await users.setRole(name, role);
    await record(AUDITED.changedRole({ kind: 'user', name, role }));
    printResult(command, { name, role }, [`${name} is now ${roleWithArticle(role)}.`]);
  });
}

function setPassword(name: string, _options: unknown, command: Command): Promise<void> {
  return withAccounts(command, async ({ users }, record) => {
    await users.setPassword(name, await readNewPassword());
    await record(AUDITED.setPassword({ kind: 'user', name }));
    printResult(command, { name }, [`${name} has a new password, and is signed out.`]);
  });
}

function removeUser(name: string, _options: unknown, command: Command): Promise<void> {
  return withAccounts(command, async ({ users }, record) => {
    await users.remove(name);
    await record(AUDITED.deleted({ kind: 'user', name }));
    printResult(command, { name }, [`Removed ${name}, with their sessions and tokens.`]);
  });
}

function listTokens(_options: unknown, command: Command): Promise<void> {
  return withAccounts(command, async (accounts) => {
    const tokens = await accounts.tokens.list();
    const rows = tokens.map(({ user, name, role, usedAt, expiresAt }) => [
      ...[user, name, role],
      ...[usedAt, expiresAt].map((time) => time?.slice(0, 10) ?? 'never'),
    ]);
    printResult(
      command,
      { tokens },
      textTable(['user', 'token', 'role', 'last used', 'expires'], rows),
    );
  });
}

function addToken(
  user: string,
  name: string,
  { role, days }: { role: Role; days?: number },
  command: Command,
): Promise<void> {
  return withAccounts(command, async ({ tokens }, record) => {
    const token = await tokens.add({ user, name, role, days });
    await record(AUDITED.created({ kind: 'token', name, role, user }));
    console.error('Keep this token. It is not shown again.');
    printResult(command, { user, name, role, token }, [token]);
  });
}

function revokeToken(
  user: string,
  name: string,
  _options: unknown,
  command: Command,
): Promise<void> {
  return withAccounts(command, async ({ tokens }, record) => {
    await tokens.revoke(user, name);
    await record(AUDITED.revoked({ kind: 'token', name, user }));
    printResult(command, { user, name }, [`Revoked the token ${name} of ${user}.`]);
  });
}

const roleOption = (): Option => new Option('--role <role>', 'what it may do').choices(ROLES);

export function addAccountCommands(program: Command): void {
  const user = program.command('user').description('manage who may sign in');
  const ofUser = (parent: Command, name: string, description: string): Command =>
    parent.command(name).description(description).argument('<user>', "the user's name", userName);
  user.command('list', { isDefault: true }).description('list them').action(listUsers);
  ofUser(user, 'add', 'add one; the password is asked for, or read from standard input')
    .addOption(roleOption().makeOptionMandatory())
    .action(addUser);
  ofUser(user, 'role', 'give one another role')
    .addArgument(new Argument('<role>').choices(ROLES))
    .action(setRole);
  ofUser(user, 'password', 'give one a new password').action(setPassword);
  ofUser(user, 'remove', 'remove one').action(removeUser);

  const token = program.command('token').description('manage API tokens');
  const ofToken = (name: string, description: string): Command =>
    ofUser(token, name, description).argument('<name>', "the token's name", tokenName);
  token.command('list', { isDefault: true }).description('list them').action(listTokens);
  ofToken('add', 'make one, and print it')
    .addOption(roleOption().default('operator'))
    .option('--days <number>', 'let it expire', wholeNumber(1, TOKEN_DAYS))
    .action(addToken);
  ofToken('revoke', 'end one at once').action(revokeToken);
}
