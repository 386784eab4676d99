import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TRINO } from '../programs.ts';
import { freePort, type Server, serverFolder } from './server.ts';

type Properties = Readonly<Record<string, string | number | boolean>>;

/** These start sooner than those of a real cluster. */
const JAVA_OPTIONS = [
  '-Xmx2G',
  '-Xss8M',
  '-XX:+UseSerialGC',
  '-XX:TieredStopAtLevel=1',
  '-XX:ReservedCodeCacheSize=256M',
  '-Djdk.attach.allowAttachSelf=true',
];

export interface TrinoServer extends Server {
  killWorker(): Promise<void>;
  startWorker(): Promise<void>;
}

function writeProperties(path: string, properties: Properties): void {
  const lines = Object.entries(properties).map(([name, value]) => `${name}=${value}\n`);
  writeFileSync(path, lines.join(''));
}

function catalogueOf(address: string): Properties {
  const { host, pathname, username, password } = new URL(address);
  return {
    'connector.name': 'postgresql',
    'connection-url': `jdbc:postgresql://${host}${pathname}?sslmode=disable`,
    'connection-user': username,
    'connection-password': decodeURIComponent(password),
  };
}

/** Makes the folder of a cluster, which all its nodes share. */
function clusterFolder(databases: Readonly<Record<string, string>>): string {
  const folder = serverFolder();
  for (const name of ['plugin', 'etc/catalog']) mkdirSync(join(folder, name), { recursive: true });
  for (const name of ['postgresql', 'memory'])
    symlinkSync(join(TRINO ?? '', 'plugin', name), join(folder, 'plugin', name));
  writeProperties(join(folder, 'etc/catalog/memory.properties'), { 'connector.name': 'memory' });
  for (const [name, url] of Object.entries(databases))
    writeProperties(join(folder, `etc/catalog/${name}.properties`), catalogueOf(url));
  return folder;
}

function startNode(folder: string, zone: string, config: Properties): Promise<ChildProcess> {
  const path = join(folder, `etc/${config['node.id']}.properties`);
  writeProperties(path, config);
  const options = [`-Duser.timezone=${zone}`, `-Dconfig=${path}`, '-cp', `${TRINO}/lib/*`];
  const node = spawn('java', [...JAVA_OPTIONS, ...options, 'io.trino.server.TrinoServer'], {
    cwd: folder,
  });
  process.once('exit', () => node.kill('SIGKILL'));
  return new Promise((resolve, reject) => {
    let log = '';
    const listen = (text: Buffer): void => {
      log = `${log}${text}`.slice(-4000);
      if (text.includes('SERVER STARTED')) resolve(node);
    };
    for (const stream of [node.stdout, node.stderr]) stream.on('data', listen);
    node.on('close', () => reject(new Error(`Trino did not start: ${log}`)));
  });
}

/**
 * A coordinator and a separate worker, with the catalogue `memory`.
 * @param databases the addresses of PostgreSQL databases, by the names of their catalogues
 */
export async function startTrino(
  databases: Readonly<Record<string, string>>,
  zone = 'UTC',
): Promise<TrinoServer> {
  const [folder, port] = [clusterFolder(databases), await freePort()];
  const start = (id: string, own: Properties): Promise<ChildProcess> =>
    startNode(folder, zone, {
      'node.id': id,
      'node.environment': 'test',
      'node.bind-ip': '127.0.0.1',
      'node.internal-address': '127.0.0.1',
      'discovery.uri': `http://127.0.0.1:${port}`,
      'http-server.log.enabled': false,
      'query.remote-task.max-error-duration': '5s',
      ...own,
    });
  const workerPort = await freePort();
  const startWorker = (): Promise<ChildProcess> =>
    start('worker', { coordinator: false, 'http-server.http.port': workerPort });
  let [coordinator, worker] = await Promise.all([
    start('coordinator', {
      'node-scheduler.include-coordinator': false,
      'query-manager.required-workers': 1,
      'http-server.http.port': port,
    }),
    startWorker(),
  ]);
  return {
    port,
    async killWorker() {
      worker.kill('SIGKILL');
      await once(worker, 'close');
    },
    async startWorker() {
      worker = await startWorker();
    },
    stop() {
      for (const node of [coordinator, worker]) node.kill('SIGKILL');
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
