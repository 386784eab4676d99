import { expect, test } from 'vitest';
import { contentsOf } from './imported.ts';
import { field, instance, reading, settings, tag, wire } from './xml.ts';

function copying({ filter = '', preSql = '', variables = {}, session = [] }) {
  const table = (name) =>
    tag(name, { NAME: name, DATABASETYPE: 'Oracle' }, field(`${name}FIELD`, 'A int'));
  const declared = Object.entries(variables).map(([name, DEFAULTVALUE]) =>
    field('MAPPINGVARIABLE', `${name} string`, { DEFAULTVALUE }),
  );
  const parts = [
    table('SOURCE'),
    table('TARGET'),
    tag(
      'MAPPING',
      { NAME: 'm' },
      reading('SOURCE', ['A integer'], settings({ 'Source Filter': filter })),
      instance('TARGET', 'Target Definition', {}, settings({ 'Pre SQL': preSql })),
      wire('SQ', 'TARGET', 'A'),
      declared,
    ),
    tag('SESSION', { NAME: 's', MAPPINGNAME: 'm' }, session),
  ];
  return contentsOf(parts).m;
}

test.each([
  ['TRUNCATE TABLE "TARGET";', true, undefined],
  ['TRUNCATE TABLE OTHER.TARGET', undefined, 'TRUNCATE TABLE OTHER.TARGET'],
  ['ALTER USER a IDENTIFIED BY hunter2', undefined, 'ALTER USER a IDENTIFIED BY PASSWORD_REMOVED'],
])('the pre-SQL %s empties the target: %s', (preSql, truncate, kept) => {
  const { nodes } = copying({ preSql });
  expect([nodes[1].truncate, nodes[1].preSql]).toEqual([truncate, kept]);
});

test('text that SQL has without quotes is code, and a password is left for the user to give', () => {
  const variables = {
    $$X: '',
    $$SECRETARY: 'S01',
    $$DB_PASS: 'hunter2',
    $$LOGIN: 'etl/hunter2@orcl',
  };
  const { parameters } = copying({ filter: "A = $$X OR '$$SECRETARY' = ''", variables });
  expect(parameters.map(({ type, value }) => `${type} ${value}`)).toEqual([
    'fragment ',
    'string S01',
    'string undefined',
    'string undefined',
  ]);
});

test('a Session may clear a filter, have an unknown error limit, or have settings by partition', () => {
  const filter = (text) => settings({ 'Source Filter': text }, 'ATTRIBUTE');
  const over = (part) => tag('SESSTRANSFORMATIONINST', { SINSTANCENAME: 'SQ' }, part);
  const limit = settings({ 'Stop on errors': '$PMSessionErrorThreshold' }, 'ATTRIBUTE');
  const { nodes, errorLimit } = copying({ filter: 'A = 1', session: [over(filter('')), limit] });
  expect([nodes[0].filter, errorLimit]).toEqual([undefined, 0]);
  const partition = (NAME) => [
    tag('PARTITION', { NAME }),
    tag('ATTRIBUTE', { NAME: 'Source Filter', VALUE: 'A = 1', PARTITIONNAME: NAME }),
  ];
  expect(copying({ session: over(partition('a')) }).nodes[0].filter).toBe('A = 1');
  expect(copying({ session: over(['a', 'b'].map(partition)) }).nodes[0].kind).toBe('unsupported');
});
