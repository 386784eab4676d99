import { expect, test } from 'vitest';
import { requireAllowed } from '../src/runs/admission.ts';
import { call, copy, inTurn, load, Site, source, sql, target, text, wired } from './site.ts';

const assign = (variable, expression) => ({
  kind: 'assignment',
  name: `set_${variable}`,
  assignments: [{ variable, expression }],
});
const empty = sql('empty', 'DELETE FROM "$$V"');
const through = (expression, write) => ({
  nodes: [
    source('customer'),
    {
      kind: 'expression',
      name: 'exp',
      inputs: [{ name: 'id' }],
      outputs: [{ name: 'city', type: 'string', expression }],
    },
    target('result', write),
  ],
  links: [{ from: 'src.id', to: 'exp.id' }, ...wired('exp', 'tgt')],
});
const remembering = {
  ...through('SETMAXVARIABLE($$LAST, $$P)'),
  parameters: [text('P', 'a'), text('LAST', 'a', { aggregation: 'max' })],
};
const reading = (read) => copy('customer', 'result', { read });

/** In each, `$$P` reaches a name. They have the tasks of `wf`, and the mapping `m`. */
const CASES = {
  'a SQL task': [[sql('s', 'DELETE FROM "$$P"')]],
  "a source's query": [[load('m')], reading({ sql: 'SELECT id, city FROM [$$P]' })],
  "a source's pre-SQL": [[load('m')], reading({ preSql: 'DELETE FROM `$$P`' })],
  "a task's native filter": [
    [load('m', { filters: { src: '"$$P" > 1' } })],
    reading({ nativeFilter: true }),
  ],
  'the post-SQL of a full variant': [
    [load('m', { full: { postSql: [{ sql: 'DELETE FROM $$P' }] } })],
    reading(),
  ],
  'the port that names a file': [
    [load('m')],
    through('$$P', { connection: 'out', table: '*.csv', namePort: 'city' }),
  ],
  'an assignment and a copy': [
    [assign('V', '$$P'), load('m', { copyIn: { T: 'V' } })],
    copy('customer', '$$T', { parameters: [text('T', 'a')] }),
  ],
  'a default that is copied in': [
    [load('m', { copyIn: { T: 'DERIVED' } })],
    copy('customer', '$$T', { parameters: [text('T', 'a')] }),
  ],
  'the result of a query': [[sql('ask', 'SELECT $$P', { into: ['V'] }), empty]],
  "a task's error": [[sql('ask', 'SELECT $$P'), assign('V', '$ask.ErrorMsg'), empty]],
  'a decision': [
    [
      { kind: 'decision', name: 'is', condition: "$$P = 'a'" },
      sql('s', 'DELETE FROM t_$is.Condition'),
    ],
  ],
  'a variable that is copied out': [[load('m', { copyOut: { V: 'LAST' } }), empty], remembering],
};

async function siteWith(tasks, mapping) {
  const site = await Site.open();
  site.connect('out', 'file:out');
  if (mapping) site.save('mapping', 'm', mapping);
  const parameters = [text('P', 'a'), text('V', 'a'), text('DAY', 'a'), text('DERIVED', 'x_$$P')];
  const dated = sql('dated', 'DELETE FROM log WHERE note = $$DAY');
  site.save('workflow', 'wf', { parameters, ...inTurn(...tasks, dated) });
  return site;
}

function giving({ workspace }, name, item = { kind: 'workflow', name: 'wf' }) {
  const options = { isValuesOnly: true, choices: { parameters: { [name]: 'secret' } } };
  return () => requireAllowed(workspace, item, options);
}

test.each(Object.keys(CASES))('an operator cannot choose a name through %s', async (way) => {
  const site = await siteWith(...CASES[way]);
  expect(site.problems('wf')).toEqual([]);
  expect(giving(site, 'P')).toThrow('only a designer may give it');
  expect(giving(site, 'DAY')).not.toThrow();
});

test('an operator cannot choose a name through the parameter of a mapplet', async () => {
  const { nodes, links } = reading({ sql: 'SELECT id, city FROM "$$T"' });
  const part = { kind: 'mapplet', name: 'part', mapplet: 'part' };
  const site = await siteWith([load('m')], {
    nodes: [part, nodes[1]],
    links: wired('part', 'tgt'),
  });
  const output = { kind: 'mappletOutput', name: 'tgt', inputs: [{ name: 'id' }, { name: 'city' }] };
  site.save('mapplet', 'part', { parameters: [text('T', 'a')], nodes: [nodes[0], output], links });
  for (const name of ['T', 'part.T']) expect(giving(site, name)).toThrow('only a designer');
});

test('an operator cannot save a value that another workflow takes as a name', async () => {
  const site = await siteWith([], remembering);
  site.save('workflow', 'child', {
    parameters: [text('P', 'a'), text('KEPT', 'a', { persistent: true })],
    tasks: [assign('KEPT', '$$P')],
  });
  const attempts = [
    giving(site, 'P', { kind: 'mapping', name: 'm' }),
    giving(site, 'P', { kind: 'workflow', name: 'child' }),
  ];
  for (const attempt of attempts) expect(attempt).not.toThrow();
  const tasks = [load('m', { copyOut: { V: 'LAST' } }), call('child', { copyOut: { V: 'KEPT' } })];
  site.save('workflow', 'wf', { parameters: [text('V', 'a')], ...inTurn(...tasks, empty) });
  for (const attempt of attempts) expect(attempt).toThrow('only a designer');
});
