import { setTimeout } from 'node:timers/promises';
import { ALL_DATABASES } from '@rowloom/testing';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { eventually } from '../site.ts';
import { DimensionLoad, start } from './dimension-load.ts';

const IS_LONG = process.env.ROWLOOM_TEST_KILLS !== undefined;
/** Shared among the databases. */
const KILLS = Number(process.env.ROWLOOM_TEST_KILLS ?? 4);
const SEED = Number(process.env.ROWLOOM_TEST_SEED ?? 1);
const VICTIMS = [['command'], ['worker'], ['command', 'worker']];
const LIMIT = { timeout: 180_000 + KILLS * 30_000 };

/** A command that is killed by itself as its worker is told to commit may or may not stop that. */
function outcomesAt(moment, victims) {
  if (moment === 'committed') return ['new'];
  return moment === 'told to commit' && !victims.includes('worker') ? ['old', 'new'] : ['old'];
}

function kill(pid) {
  try {
    process.kill(pid, 'SIGKILL');
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

for (const [turn, kind] of ALL_DATABASES.entries()) {
  describe.skipIf(!kind.available)(`a type 2 load on ${kind.name} that is killed`, () => {
    test('in each phase, and around its commit, leaves all or nothing (3, 32)', LIMIT, async () => {
      const load = await DimensionLoad.between(kind, kind);
      expect(load.moments.slice(-2)).toEqual(['told to commit', 'committed']);
      for (const [at, moment] of load.moments.entries()) {
        const isDue =
          (at + turn) % 4 === 0 || moment === (turn % 2 ? 'told to commit' : 'committed');
        const some = isDue ? [VICTIMS[(at + turn) % VICTIMS.length]] : [];
        for (const victims of IS_LONG ? VICTIMS : some) {
          const run = start(load.site, 'load', { moment, victims });
          const { status } = await run.finished;
          const { left } = await load.expectRecovery(run.workers());
          const place = `${victims.join(' and ')} at ${moment}`;
          expect(outcomesAt(moment, victims), place).toContain(left);
          expect(status, place).toBe(victims.includes('command') ? null : Number(left === 'old'));
        }
      }
    });

    test('at random points leaves all or nothing', LIMIT, async ({ annotate }) => {
      const load = await DimensionLoad.between(kind, kind, IS_LONG ? 30_000 : 2000);
      const point = fc.noBias(fc.tuple(fc.nat(999), fc.constantFrom(...VICTIMS)));
      const numRuns = Math.ceil(KILLS / ALL_DATABASES.length);
      const points = fc.sample(point, { seed: SEED + turn, numRuns });
      const tally = {};
      for (const [thousandths, victims] of points) {
        // A run that was quicker than its kill is made again, with an earlier one.
        for (let wait = (load.milliseconds * thousandths) / 1000, hit = false; !hit; wait *= 0.8) {
          const run = start(load.site, 'load');
          await eventually(run.moments).toContain('started');
          hit = await Promise.race([setTimeout(wait, true), run.finished.then(() => false)]);
          if (hit && victims.includes('command')) run.child.kill('SIGKILL');
          if (hit && victims.includes('worker')) run.workers().forEach(kill);
          const moment = run.moments().at(-1);
          await run.finished;
          const { left } = await load.expectRecovery(run.workers());
          const outcome = `${moment}, ${left} rows`;
          if (hit) tally[outcome] = (tally[outcome] ?? 0) + 1;
        }
      }
      await annotate(JSON.stringify(tally));
    });
  });
}
