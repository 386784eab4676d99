import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sharedFile } from '@rowloom/testing';
import { expect, test } from 'vitest';
import { importFiles } from '../../src/index.ts';
import { Site } from '../site.ts';

const FOLDER = sharedFile('data/powercenter/viadee');
const PERSON = 'EMPLOYEE_ID INTEGER, FIRST_NAME TEXT, LAST_NAME TEXT';
const ITEM = 'ITEM_ID INTEGER, NAME TEXT, MANUFACTURER TEXT';

const SOURCES = `
  CREATE TABLE SA_MANUFACTURERS (MANUFACTURER_ID INTEGER, NAME TEXT);
  INSERT INTO SA_MANUFACTURERS VALUES (1, 'Acme'), (2, 'Bolt');
  CREATE TABLE SA_ITEM_GROUPS (ITEMGROUP_ID INTEGER, NAME TEXT);
  INSERT INTO SA_ITEM_GROUPS VALUES (2, 'a'), (1, 'B'), (1, 'b');
  CREATE TABLE SA_ITEMS (ITEM_ID INTEGER, ITEMGROUP_ID INTEGER, MANUFACTURER_ID INTEGER,
    MANUFACTURER_NAME TEXT, NAME TEXT, PRICE DECIMAL(19,4), PRICE_WHOLESALE DECIMAL(19,4));
  INSERT INTO SA_ITEMS VALUES (100, 1, 2, 'bo', 'Nut', 1, 1), (101, 1, 9, 'zz', 'Peg', 1, 1);
  CREATE TABLE HH_ORDER_ITEMS (ORDER_ID INTEGER, ITEM_ID INTEGER, PRICE DECIMAL(19,4),
    QUANTITY INTEGER, GRANTED_DISCOUNT DOUBLE);
  INSERT INTO HH_ORDER_ITEMS VALUES (2, 1, 5, NULL, 0), (1, 1, 1.1, 3, 0), (1, 2, 2.25, 1, 0);
  CREATE TABLE HR_EMPLOYEES (${PERSON}, STORE_ID INTEGER, JOB_ID INTEGER);
  INSERT INTO HR_EMPLOYEES VALUES (7, 'A', 'X', 1, 1), (7, 'B', 'Y', 1, 1), (8, 'C', 'Z', 1, 1);
  CREATE TABLE PA_EMPLOYEES (${PERSON}, DATE_EMPLOYEE_SINCE DATETIME);
  INSERT INTO PA_EMPLOYEES VALUES (1, 'A', 'X', '2020-02-29 08:00:00');
  CREATE TABLE HH_EMPLOYEES (${PERSON}, DATE_EMPLOYEE_SINCE DATETIME);
  INSERT INTO HH_EMPLOYEES SELECT * FROM PA_EMPLOYEES`;

const TARGETS = {
  TestAggregation: `ORDER_ID INTEGER, TURNOVER DECIMAL(10,2), COUNT_ORDERS INTEGER,
    AVG_PRICE DECIMAL(10,2), MIN_PRICE DECIMAL(19,4), MAX_PRICE DECIMAL(19,4), SUM_ITEMS INTEGER`,
  ExpressionTarget: 'ID INTEGER, MANUFACTURER TEXT',
  DWH_MANUFACTURERS: 'MANUFACTURER_ID INTEGER, NAME TEXT',
  DWH_ITEMGROUPS: 'ITEMGROUP_ID INTEGER, NAME TEXT',
  HQ_Items: ITEM,
  HQ_Items2: ITEM,
  HQ_Employees: `${PERSON}, EMPLOYEE_SINCE DATETIME, JOB TEXT`,
};

/** Worked out from the XML, whose links are odd in places: the Rank writes its index as the id. */
const EXPECTED = {
  m_Aggregate: { TestAggregation: ['1|5.55|2|1.68|1.1|2.25|4', '2||1|5|5|5|'] },
  m_Expression: { ExpressionTarget: ['1|Acme', '2|Bolt'] },
  m_FilterRow: { DWH_MANUFACTURERS: ['2|Bolt'] },
  m_Join: { HQ_Items: ['100|Nut|Bolt'] },
  m_Lookup: { HQ_Items: ['2|Nut|Bolt', '9|Peg|'] },
  m_Rank: { HQ_Employees: ['1|B|Y||', '2|A|X||', '1|C|Z||'] },
  m_Router: { HQ_Items: ['101|zz|Peg'], HQ_Items2: ['100|bo|Nut'] },
  m_Sequence: { HQ_Employees: ['1|A|X||', '2|B|Y||', '3|C|Z||'] },
  m_SortRow: { DWH_ITEMGROUPS: ['1|b', '1|B', '2|a'] },
  m_SourceQualifier: { HQ_Items: ['100|Nut|bo', '101|Peg|zz'] },
  m_Union: { HQ_Employees: ['1|A|X|2020-02-29 08:00:00|', '1|A|X|2020-02-29 08:00:00|'] },
  m_UpdateStrategy: { DWH_ITEMGROUPS: ['2|a', '1|B', '1|b'] },
};

test.skipIf(!FOLDER)('twelve public mappings write the rows that their XML calls for', async () => {
  const site = await Site.open({});
  const files = readdirSync(FOLDER).filter((name) => name.endsWith('.xml'));
  await importFiles(
    site.workspace,
    files.map((name) => ({ name, bytes: readFileSync(join(FOLDER, name)) })),
  );
  for (const name of site.workspace.connections.names()) site.connect(name, site.db.url);
  await site.db.exec(SOURCES);
  for (const [name, tables] of Object.entries(EXPECTED)) {
    for (const table of Object.keys(tables))
      await site.db.exec(
        `DROP TABLE IF EXISTS ${table}; CREATE TABLE ${table} (${TARGETS[table]})`,
      );
    await site.succeed(name);
    for (const [table, rows] of Object.entries(tables)) {
      const written = await site.db.rows(`SELECT * FROM ${table} ORDER BY rowid`);
      expect
        .soft(
          written.map((row) => row.join('|')),
          name,
        )
        .toEqual(rows);
    }
  }
});
