import type { LogLevel, RunningServer } from '@rowloom/server';
import { countOf } from '@rowloom/values';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { DESIGNER } from '../installation.ts';
import { inWorkspace, onInterrupt, printResult, wholeNumber } from '../invocation.ts';

const LOG_LEVELS: readonly LogLevel[] = ['debug', 'info', 'warn', 'error', 'silent'];

interface StartOptions {
  readonly host?: string;
  readonly port?: number;
  readonly url?: URL;
  readonly trustProxy?: string;
  readonly signIn?: boolean;
  readonly logLevel?: LogLevel;
  /** In seconds. */
  readonly grace: number;
  readonly open: boolean;
}

function publicAddress(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url;
  throw new InvalidArgumentError('It must be like https://rowloom.example.org, with no path.');
}

function hostName(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('Name an address, such as 0.0.0.0.');
  return text;
}

function greeting({ address, access, isInClear }: RunningServer): string[] {
  const clear =
    'Passwords cross the network unencrypted. Put a TLS proxy in front, and name it with --url.';
  return [
    access === 'set-up' ? 'Rowloom has no administrator yet. Make the first at' : 'Rowloom is at',
    '',
    `  ${address}`,
    '',
    ...(isInClear ? [clear] : []),
    'Press Ctrl+C to stop it.',
  ];
}

async function openBrowser(address: string): Promise<void> {
  const { default: open } = await import('open');
  // The address has been printed, so a machine without a browser is no failure.
  await open(address).then(
    (child) => child.on('error', () => {}),
    () => {},
  );
}

async function stop(server: RunningServer, grace: number): Promise<void> {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), grace * 1000);
  // npm passes on a Ctrl+C that the terminal has sent too, and that is not a second one.
  const asked = Date.now();
  onInterrupt(() => Date.now() - asked > 500 && deadline.abort());
  if (server.going > 0 && process.stderr.isTTY)
    console.error(`Waiting ${grace} s for ${countOf(server.going, 'run')}. Ctrl+C again cancels.`);
  await server.close(deadline.signal).finally(() => clearTimeout(timer));
}

function start(options: StartOptions, command: Command): Promise<void> {
  return inWorkspace(command, async (workspace) => {
    const { serve } = await import('@rowloom/server');
    await serve(workspace, { ...options, designer: DESIGNER }, async (server) => {
      const { address, access } = server;
      const interrupted = new Promise<void>((resolve) => onInterrupt(resolve));
      printResult(command, { address, access }, greeting(server));
      if (options.open && !options.host && !options.url) await openBrowser(address);
      await interrupted;
      await stop(server, options.grace);
    });
  });
}

export function addStartCommand(program: Command): void {
  program
    .command('start')
    .description('serve the designer, and follow the schedules')
    .option(
      '--port <number>',
      'the port on this machine (default: the last one, at first 4780)',
      wholeNumber(0, 65535),
    )
    .option('--host <address>', 'where to listen; beyond loopback, people must sign in', hostName)
    .option('--url <address>', 'where a proxy serves it; people must sign in', publicAddress)
    .option('--trust-proxy <addresses>', 'whose X-Forwarded-For to believe (with --url: loopback)')
    .option('--sign-in', 'have people sign in on loopback too')
    .addOption(
      new Option('--log-level <level>', 'with sign-in info, and otherwise warn').choices(
        LOG_LEVELS,
      ),
    )
    .option(
      '--grace <seconds>',
      'how long runs may go on once it is to stop',
      wholeNumber(0, 86_400),
      30,
    )
    .option('--no-open', 'do not open a browser')
    .action(start);
}
