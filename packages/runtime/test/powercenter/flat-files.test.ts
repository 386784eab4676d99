import { expect, test } from 'vitest';
import { FilePlaces } from '../../../powercenter/src/file-places.ts';
import { imported } from './imported.ts';
import { passing, through } from './through.ts';
import { field, fileTarget, instance, node, output, reading, settings, tag, wire } from './xml.ts';

test('long, empty and total rows of the files in a list are read, and the long ones counted', async () => {
  const reader = tag(
    'SESSIONEXTENSION',
    { SINSTANCENAME: 'IN' },
    settings({ 'Source filetype': 'Indirect', 'Source filename': 'list' }, 'ATTRIBUTE'),
  );
  const site = await through({
    folder: tag('SESSION', { NAME: 's', MAPPINGNAME: 'm' }, reader),
    parts: wire('SQ', 'OUT', 'K N'),
    rows: 'a,1,more\n,\n\nb,2,,\nTotal,3',
  });
  site.write('files/list', 'C:\\data\\in.dat\r\n');
  const { tasks } = await site.succeed('m');
  expect(site.read('files/out.out')).toBe('a,1\n,\nb,2\nTotal,3\n');
  expect(tasks[0].warnings.map(({ message }) => message)).toEqual([
    '1 text cut to fit, at the ends of the rows of SQ (1).',
  ]);
  site.write('files/us/list', '/us/in.dat');
  site.write('files/us/in.dat', 'K,N\nc,3');
  const { content } = site.project.read('mapping', 'm');
  content.nodes[0].table = 'us/list';
  site.project.overwrite('mapping', 'm', content);
  await site.succeed('m');
  expect(site.read('files/out.out')).toBe('c,3\n');
  site.write('files/us/list', '/eu/in.dat\n/us/in.dat\n');
  expect((await site.run('m')).tasks[0].error.message).toContain('has /eu/in.dat and /us/in.dat');
});

test('a whole number is rounded as it is read, and a double is written with 15 digits', async () => {
  const site = await through({
    fields: ['N integer', 'D double'],
    rows: 'a,1.5\nb,1',
    parts: [
      node('EXP', 'Expression', passing, output('D double', 'N / 3 + 0.1')),
      wire('SQ', 'EXP', 'K N'),
      wire('EXP', 'OUT', 'N D'),
    ],
  });
  expect(await site.lines()).toBe('2,0.766666666666667 1,0.433333333333333');
});

test('a file is not written without the footer that a command gave it', async () => {
  const writer = tag(
    'SESSIONEXTENSION',
    { SINSTANCENAME: 'OUT' },
    settings({ 'Footer Command': 'date' }, 'ATTRIBUTE'),
  );
  const site = await through({
    folder: [tag('SESSION', { NAME: 's', MAPPINGNAME: 'm' }, writer)],
    parts: [wire('SQ', 'OUT', 'K')],
  });
  expect((await site.run('m')).error).toContain('A header or a footer from a command');
});

test('a second target appends to the file of the first', async () => {
  const writer = (SINSTANCENAME, all) =>
    tag(
      'SESSIONEXTENSION',
      { SINSTANCENAME },
      settings({ 'Output filename': 'out.out', ...all }, 'ATTRIBUTE'),
    );
  const site = await through({
    rows: 'a,1',
    folder: tag(
      'SESSION',
      { NAME: 's', MAPPINGNAME: 'm' },
      writer('OUT', { 'Header Options': 'Output Field Names' }),
      writer('MORE', { 'Append if Exists': 'YES' }),
    ),
    parts: [
      instance('MORE', 'Target Definition', { TRANSFORMATION_NAME: 'OUT' }),
      ['OUT', 'MORE'].map((name) => wire('SQ', name, 'K N')),
    ],
  });
  expect([await site.lines(), await site.lines()]).toEqual(['#K,N a,1 a,1', '#K,N a,1 a,1']);
});

test.each(['MS1252', 'Latin1'])(
  'bytes go from file to file as they are, in %s',
  async (CODEPAGE) => {
    const format = { DELIMITED: 'YES', DELIMITERS: ',', CODEPAGE };
    const fields = ['K string 30', 'N string'];
    const source = tag(
      'SOURCE',
      { NAME: 'IN', DATABASETYPE: 'Flat File' },
      tag('FLATFILE', format),
      fields.map((one) => field('SOURCEFIELD', one)),
    );
    const ports = ['K string 30', 'N integer'];
    const parts = [
      reading('IN', ports),
      instance('OUT', 'Target Definition'),
      wire('SQ', 'OUT', 'K N'),
    ];
    const site = await imported({
      Sales: [source, fileTarget('OUT', ports, format), tag('MAPPING', { NAME: 'm' }, parts)],
    });
    site.write('files/IN.dat', 'Łódź “Á”,12 kg\n');
    await site.loadHere();
    expect(site.read('files/out.out')).toBe('Łódź “Á”,12\n');
  },
);

test('a wait finds the file of a Session that has its folder in a variable, whichever comes first', () => {
  const [wait, read] = [['/infa/SrcFiles/a.csv', true], ['$PMSourceFileDir\\/a.csv']];
  const placed = (...files) => {
    const places = new FilePlaces();
    return files.map((file) => places.of(...file));
  };
  const [own, other] = ['a.csv', 'PMTargetFileDir_2/a.csv'];
  expect(placed(wait, read, ['$PMTargetFileDir/a.csv'])).toEqual([own, own, other]);
  expect(placed(read, wait, ['$PMTargetFileDir/a.csv'])).toEqual([own, own, other]);
  expect(placed(['/eu/a.csv'], ['/us/a.csv', true], ['/us/a.csv'])).toEqual([
    own,
    'us_2/a.csv',
    'us_2/a.csv',
  ]);
});
