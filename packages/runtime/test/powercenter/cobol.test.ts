import { expect, test } from 'vitest';
import { imported } from './imported.ts';
import { field, fileTarget, instance, port, tag, wire } from './xml.ts';

test('the signs and decimals of a COBOL file are read, and NULL is written as one character', async () => {
  const amount = field('SOURCEFIELD', 'AMT number 5 2', {
    PHYSICALLENGTH: 5,
    PICTURETEXT: 'S9(3)V9(2)',
    USAGE: 'DISPLAY',
  });
  const site = await imported({
    Pay: [
      tag(
        'SOURCE',
        { NAME: 'PAY', DBDNAME: 'pay.txt', DATABASETYPE: 'VSAM' },
        tag('FLATFILE', { PADBYTES: 1, NULL_CHARACTER: '*' }),
        amount,
      ),
      fileTarget('OUT', ['AMT number 7 2'], { NULL_CHARACTER: '*' }),
      tag(
        'MAPPING',
        { NAME: 'm' },
        instance('PAY', 'Source Definition'),
        tag('TRANSFORMATION', { NAME: 'N', ISVSAM_NORMALIZER: 'YES' }, port('AMT decimal 5 2')),
        instance('N', 'Normalizer'),
        instance('OUT', 'Target Definition'),
        wire('PAY', 'N', 'AMT'),
        wire('N', 'OUT', 'AMT'),
      ),
    ],
  });
  site.write('files/pay.txt', '12345\n1234{\n0001J\n1234R\n0010u\n*****\n12x45\n');
  expect((await site.succeed('m')).rejected).toBe(1);
  expect(site.read('files/out.out')).toBe(' 123.45\n 123.40\n  -0.11\n-123.49\n  -1.05\n*      \n');
});

test('a COBOL record with OCCURS and REDEFINES gives a row for each occurrence', async () => {
  const item = (text, more, ...parts) => {
    const [NAME, DATATYPE, PRECISION = 0] = text.split(' ');
    return tag('SOURCEFIELD', { NAME, DATATYPE, PRECISION, ...more }, parts);
  };
  const record = item('REC string', {}, [
    item('SHOP string 2'),
    item('AREA string 1', { REDEFINES: 'SHOP' }),
    item('SALE string', { OCCURS: 2 }, item('ITEM string 1'), item('QTY number 2')),
    item('TAIL string 1'),
  ]);
  const ports = ['SHOP string', 'AREA string', 'ITEM string', 'QTY decimal', 'TAIL string'];
  const site = await imported({
    Pay: [
      tag('SOURCE', { NAME: 'IN', DBDNAME: 'in.txt' }, tag('FLATFILE', { PADBYTES: 1 }), record),
      fileTarget('OUT', [...ports, 'GK bigint', 'GCID integer']),
      tag(
        'MAPPING',
        { NAME: 'm' },
        instance('IN', 'Source Definition'),
        tag(
          'TRANSFORMATION',
          { NAME: 'N', ISVSAM_NORMALIZER: 'YES' },
          ports.map((one) => port(one)),
          port('GK bigint', 'GENERATED KEY/OUTPUT'),
          port('GCID integer', 'GENERATED COLUMN ID/OUTPUT', { REF_SOURCE_FIELD: 'SALE' }),
        ),
        instance('N', 'Normalizer'),
        instance('OUT', 'Target Definition'),
        wire('IN', 'N', 'SHOP AREA ITEM QTY TAIL'),
        wire('N', 'OUT', 'SHOP AREA ITEM QTY TAIL GK GCID'),
      ),
    ],
  });
  site.write('files/in.txt', 'N1a01b20x\nS2c0Jd04y\n');
  await site.succeed('m');
  expect(site.read('files/out.out')).toBe(
    'N1,N,a,1,x,1,1\nN1,N,b,20,x,1,2\nS2,S,c,-1,y,2,1\nS2,S,d,4,y,2,2\n',
  );
});
