import { expect, test } from 'vitest';
import { statuses } from '../site.ts';
import { contentsOf, imported } from './imported.ts';
import { field, settings, tag } from './xml.ts';

const placed = (NAME, TASKTYPE, more, ...parts) =>
  tag('TASKINSTANCE', { NAME, TASKNAME: NAME, TASKTYPE, ...more }, parts);
const task = (NAME, TYPE, parts, more) => [
  tag('TASK', { NAME, TYPE }, parts),
  placed(NAME, TYPE, more),
];
const link = (FROMTASK, TOTASK, CONDITION = '') =>
  tag('WORKFLOWLINK', { FROMTASK, TOTASK, CONDITION });
const variable = (name, DEFAULTVALUE) =>
  field('WORKFLOWVARIABLE', `${name} integer`, { USERDEFINED: 'YES', DEFAULTVALUE });
const pair = (NAME, VALUE, REVERSEASSIGNMENT = 'NO') =>
  tag('VALUEPAIR', { NAME, VALUE, REVERSEASSIGNMENT });

test('a worklet gets values from its workflow, and gives one back', async () => {
  const site = await imported({
    Sales: [
      tag(
        'WORKLET',
        { NAME: 'wl' },
        variable('$$N', 0),
        variable('$$STEP', 1),
        task('add', 'Assignment', pair('$$N', '$$N + $$STEP')),
      ),
      tag(
        'WORKFLOW',
        { NAME: 'wf' },
        variable('$$N', 40),
        variable('$$SUM', 0),
        placed(
          'wl',
          'Worklet',
          { REUSABLE: 'YES' },
          variable('$$STEP', 2),
          pair('$$N', '$$N'),
          pair('$$SUM', '$$N', 'YES'),
        ),
        task('right', 'Decision', []),
        link('wl', 'right', '$$SUM = 42 AND $$N = 40'),
      ),
    ],
  });
  expect(statuses(await site.succeed('wf')).right).toBe('succeeded');
});

test('an event waits for a Timer, and a task that must run fails its workflow if it does not', async () => {
  const event = settings({ 'User Defined Event': 'go' }, 'ATTRIBUTE');
  const timer = tag(
    'TIMER',
    { TIMERTYPE: 'START_RELATIVE_TO_PREVIOUSTASK' },
    tag('RECURRING', { SECONDS: 1 }),
  );
  const site = await imported({
    Sales: tag(
      'WORKFLOW',
      { NAME: 'wf' },
      task('pause', 'Timer', timer),
      task('raise', 'Event Raise', event),
      task('wait', 'Event Wait', event),
      task('never', 'Decision', [], {
        FAIL_PARENT_IF_INSTANCE_DID_NOT_RUN: 'YES',
        FAIL_PARENT_IF_INSTANCE_FAILS: 'NO',
      }),
      link('pause', 'raise'),
      link('wait', 'never', "DATE_DIFF($wait.StartTime, $pause.StartTime, 'MS') < 990"),
    ),
  });
  const report = await site.run('wf');
  expect([report.status, report.error, statuses(report)]).toEqual([
    'failed',
    expect.stringContaining('It must run, and did not. The condition of the link from wait'),
    { pause: 'succeeded', raise: 'succeeded', wait: 'succeeded', never: 'skipped' },
  ]);
});

const custom = (frequency, TYPE, filters = [], INTERVAL = 1) =>
  tag(
    'CUSTOM',
    {},
    tag('DAILYFREQUENCY', frequency),
    tag(
      'REPEAT',
      { TYPE, INTERVAL },
      filters.map((one) => tag('FILTER', one)),
    ),
  );

test.each([
  [tag('RECURRING', { DAYS: 1 }), '20 7 * * *'],
  [tag('RECURRING', { MINUTES: 15 }), '5-59/15 * * * *'],
  [tag('RECURRING', { DAYS: 2 }), undefined],
  [
    custom({ RUNONCE: 'YES' }, 'WEEKLY', [{ DAY: 'MONDAY' }, { DAY: 'FRIDAY' }]),
    '20 7 * * MON,FRI',
  ],
  [custom({ HOURS: 6 }, 'MONTHLY', [{ DAYOFMONTH: 15 }]), '20 1-23/6 15 * *'],
  [custom({ RUNONCE: 'YES' }, 'MONTHLY', [{ DAY: 'MONDAY', OCCURRENCE: 'LAST' }]), undefined],
  [custom({ RUNONCE: 'YES' }, 'DAILY', [], 3), undefined],
])('the schedule %s is %s', (options, cron) => {
  const info = tag(
    'SCHEDULEINFO',
    {},
    tag('STARTOPTIONS', { STARTTIME: '07:20' }),
    tag('SCHEDULEOPTIONS', {}, options),
  );
  const { wf } = contentsOf(
    tag('WORKFLOW', { NAME: 'wf', SCHEDULERNAME: 's' }, tag('SCHEDULER', { NAME: 's' }, info)),
  );
  expect([wf.schedule?.cron, wf.description]).toEqual([
    cron,
    expect.stringContaining(cron ? 'is paused' : 'is left out'),
  ]);
});
