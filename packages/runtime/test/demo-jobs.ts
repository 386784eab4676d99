import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FILE_KINDS, parseConnectionUrl } from '@rowloom/mapping';
import { REPOSITORY, temporaryFolder } from '@rowloom/testing';
import { onTestFinished } from 'vitest';
import { findRunnable, listSaved, Monitor, Project, validate, Workspace } from '../src/index.ts';

const INSTALLATION = {
  worker: join(REPOSITORY, 'apps/cli/dist/worker.js'),
  demo: join(REPOSITORY, 'examples/demo'),
};

const script = (name) => readFileSync(join(INSTALLATION.demo, 'sql', `${name}.sql`), 'utf8');

const BEFORE_UPDATE = 'CREATE TRIGGER EMP_MODIFIED BEFORE UPDATE ON EMP FOR EACH ROW';

/** What stamps a changed row with the time in India. In DuckDB, the test does. */
const TRIGGERS = {
  sqlite: script('india-trigger'),
  postgres: `CREATE FUNCTION stamp() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
      NEW.MODIFIED_DATE = clock_timestamp() AT TIME ZONE 'Asia/Kolkata'; RETURN NEW;
    END $$; ${BEFORE_UPDATE} EXECUTE FUNCTION stamp()`,
  mysql: `${BEFORE_UPDATE} SET NEW.MODIFIED_DATE = UTC_TIMESTAMP(6) + INTERVAL 330 MINUTE`,
  duckdb: 'SELECT 1',
  mssql: `CREATE TRIGGER EMP_MODIFIED ON EMP AFTER UPDATE AS UPDATE EMP
    SET MODIFIED_DATE = DATEADD(minute, 330, SYSUTCDATETIME()) WHERE EMPLOYEE_ID IN (SELECT EMPLOYEE_ID FROM inserted)`,
  oracle: `${BEFORE_UPDATE} BEGIN :NEW.MODIFIED_DATE := SYSTIMESTAMP AT TIME ZONE '+05:30'; END;`,
};

/** A copy of the demo's files, with one source and the warehouse in databases of some kind. */
export class Demo {
  static async on(kind, sourceName) {
    const demo = new Demo(sourceName, await kind.open(), await kind.open());
    onTestFinished(async () => {
      await demo.workspace.close();
      await Promise.all([demo.source.close(), demo.warehouse.close()]);
    });
    await demo.source.exec(script(sourceName));
    await demo.warehouse.exec(script('warehouse'));
    if (sourceName === 'india') await demo.source.exec(TRIGGERS[kind.connector]);
    return demo;
  }

  constructor(sourceName, source, warehouse) {
    const [original, project] = [
      Project.open(INSTALLATION.demo),
      Project.create(temporaryFolder()),
    ];
    for (const kind of FILE_KINDS)
      for (const name of original.list(kind))
        project.overwrite(kind, name, original.read(kind, name).content);
    const workspace = new Workspace(project, INSTALLATION);
    Object.assign(this, { sourceName, source, warehouse, project, workspace });
    this.monitor = new Monitor(workspace);
    this.connect(sourceName, source, workspace.connections.settings(sourceName).timeZone);
    this.connect('warehouse', warehouse);
    workspace.workers.warm();
  }

  connect(name, { url }, timeZone = undefined) {
    this.workspace.connections.save(name, { ...parseConnectionUrl(url), timeZone }, 'overwrite');
  }

  async nextDay() {
    await this.source.exec(script(`${this.sourceName}-next-day`));
    if (this.sourceName === 'india' && this.source.url.startsWith('duckdb:'))
      await this.source.exec(
        "UPDATE EMP SET MODIFIED_DATE = now() AT TIME ZONE 'Asia/Kolkata' WHERE EMPLOYEE_ID = 108",
      );
  }

  edit(kind, name, change) {
    const { content } = this.project.read(kind, name);
    change(content);
    this.project.overwrite(kind, name, content);
  }

  editNode(kind, name, node, change) {
    this.edit(kind, name, ({ nodes }) => change(nodes.find((one) => one.name === node)));
  }

  problems(name) {
    return validate(this.workspace, name).flatMap(({ diagnostics }) => diagnostics);
  }

  /** The report of a run, with each task under the last part of its name. */
  attempt(name, choices = {}) {
    const options = { trigger: 'command line', choices };
    return this.#outcome(this.monitor.start(findRunnable(this.workspace, name), options));
  }

  async run(name, choices) {
    const report = await this.attempt(name, choices);
    if (report.status !== 'succeeded') throw new Error(report.error ?? report.status);
    return report;
  }

  async restart({ runId }) {
    return this.#outcome(await this.monitor.restart(runId, { trigger: 'command line' }));
  }

  async saved(name) {
    return (await listSaved(this.workspace)).find((one) => one.name === name).value;
  }

  file(name) {
    return readFileSync(join(this.project.root, 'data/files', name), 'utf8');
  }

  async #outcome({ finished }) {
    this.workspace.workers.warm();
    const report = await finished;
    const tasks = report.tasks.map((task) => [task.name.split('.').at(-1), task]);
    return { ...report, tasks: Object.fromEntries(tasks) };
  }
}

export async function column(database, sql) {
  return (await database.rows(sql)).map(([value]) => value);
}

/** What a task sent to the database for one of its nodes, on one line. */
export function sqlOf({ queries }, node) {
  return queries.find((one) => one.node.includes(node)).sql.replace(/\s+/g, ' ');
}
