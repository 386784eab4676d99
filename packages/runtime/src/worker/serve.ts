import { Worker as Thread } from 'node:worker_threads';
import type { RunObserver } from '@rowloom/engine';
import { toDiagnostic } from '@rowloom/values';
import { JOBS } from './jobs.ts';
import type { FromWorker, JobInput, JobName, JobOutput, ToWorker } from './protocol.ts';

type Jobs = {
  [Name in JobName]: (input: JobInput<Name>, observer: RunObserver) => Promise<JobOutput<Name>>;
};

const jobs: Jobs = JOBS;

/**
 * Frees the locks when the parent dies, even in the middle of a SQLite statement, which blocks the main
 * thread. It kills, because an ordinary exit would wait for DuckDB's threads. Windows ends a child with its parent by itself.
 */
const WATCH_PARENT = `
  const parent = require('node:worker_threads').workerData;
  setInterval(() => process.ppid === parent || process.kill(process.pid, 'SIGKILL'), 250);`;

function mayBlock(input: JobInput<JobName>): boolean {
  const used = 'connections' in input ? Object.values(input.connections) : [];
  return [...used, ...('settings' in input ? [input.settings] : [])].some(
    ({ kind }) => kind === 'sqlite',
  );
}

function send(message: FromWorker): void {
  process.send?.(message);
}

async function carryOut<Name extends JobName>(
  name: Name,
  input: JobInput<Name>,
  observer: RunObserver,
): Promise<void> {
  try {
    send({ kind: 'done', output: await jobs[name](input, observer) });
  } catch (error) {
    send({ kind: 'failed', error: toDiagnostic(error) });
  }
}

/** The main program of a child process: does the jobs that its parent sends, one at a time. */
export function serveJobs(): void {
  const parent = process.ppid;
  let isWatching = false;
  let commit = (): void => {};
  const observer: RunObserver = {
    onProgress: (progress) => send({ kind: 'progress', progress }),
    beforeCommit: (outcome) =>
      new Promise((resolve) => {
        commit = resolve;
        send({ kind: 'ready-to-commit', outcome });
      }),
  };
  process.on('message', (message: ToWorker) => {
    if (message.kind === 'commit') return commit();
    if (!isWatching && mayBlock(message.input)) {
      new Thread(WATCH_PARENT, { eval: true, workerData: parent, execArgv: [] }).unref();
      isWatching = true;
    }
    void carryOut(message.name, message.input, observer);
  });
  // A terminal sends Ctrl+C to the whole group. Only the parent knows whether a commit is under way.
  for (const signal of ['SIGINT', 'SIGBREAK']) process.on(signal, () => {});
  process.on('disconnect', () => process.kill(process.pid, 'SIGTERM'));
}
