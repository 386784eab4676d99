import { ALL_DATABASES, launch } from '@rowloom/testing';
import { describe, expect, test } from 'vitest';
import { newMapping } from '../../src/index.ts';
import { inTurn, load, Site } from '../site.ts';
import { creating, filling, plain, rowsAt } from './every-type.ts';

/** The first run inserts, the second updates every value, and the third must find no change. */
const RUNS = [
  { zone: 'America/New_York', turn: 0, merged: { inserted: 5, updated: 0 } },
  { zone: 'Pacific/Kiritimati', turn: 1, merged: { inserted: 0, updated: 5 } },
  { zone: 'Asia/Kathmandu', turn: 1, merged: { inserted: 0, updated: 0 } },
];

const KINDS = ALL_DATABASES.filter(({ available }) => available);
const TEMPLATES = ['copy', 'scd1'];

/** From each database to each, a copy into a table of its own types, and a merge into one that the run creates. */
async function everyDirection() {
  const site = await Site.open();
  const ends = [];
  for (const [at, kind] of KINDS.entries()) {
    const database = site.database(`db${at}`, await kind.open());
    ends.push({ kind, database, connection: `db${at}` });
    const tables = ['every_type', ...KINDS.map((_, from) => `copy${from}`)];
    await database.exec(tables.map((table) => creating(kind, table)).join(';'));
  }
  const names = [];
  for (const [from, { connection }] of ends.entries()) {
    for (const end of ends) {
      for (const kind of TEMPLATES) {
        names.push(`${kind}_${connection}_${end.connection}`);
        await newMapping(site.workspace, {
          kind,
          name: names.at(-1),
          source: { connection, table: 'every_type' },
          target: { connection: end.connection, table: kind + from },
          createTarget: kind === 'scd1' || undefined,
        });
      }
    }
  }
  site.save('workflow', 'everything', inTurn(...names.map((name) => load(name))));
  return { site, ends };
}

describe(`values on their way between ${KINDS.map(({ name }) => name).join(', ')}`, () => {
  test('arrive exactly, whatever the zone of the host (31)', { timeout: 300_000 }, async () => {
    const { site, ends } = await everyDirection();
    for (const { zone, turn, merged } of RUNS) {
      const rows = rowsAt(turn, KINDS);
      for (const { kind, database } of ends) await database.exec(filling(kind, 'every_type', rows));
      const run = launch(site.root, ['run', 'everything', '--json'], { TZ: zone });
      const { tasks, error } = JSON.parse((await run.finished).stdout);
      expect(error).toBeUndefined();
      for (const task of tasks.filter(({ name }) => name.startsWith('scd1')))
        expect(task, `${task.name} in ${zone}`).toMatchObject(merged);
      for (const { kind, database } of ends) {
        for (const [from, { name }] of KINDS.entries()) {
          for (const table of TEMPLATES.map((template) => template + from)) {
            const place = `${name} to ${table} of ${kind.name}, in ${zone}`;
            expect(await plain(kind, database, table), place).toEqual(rows);
          }
        }
      }
    }
  });
});
