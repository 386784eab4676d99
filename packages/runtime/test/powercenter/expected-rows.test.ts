import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sharedFile } from '@rowloom/testing';
import { expect, test } from 'vitest';
import { importFiles } from '../../src/index.ts';
import { inTurn, load, Site, sql } from '../site.ts';

const FOLDER = sharedFile('data/powercenter');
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

/** A project with some exports, all of whose databases are one. */
async function siteWith(names, script) {
  const site = await Site.open({});
  await importFiles(
    site.workspace,
    names.map((name) => ({ name, bytes: readFileSync(join(FOLDER, name)) })),
  );
  for (const name of site.workspace.connections.names())
    if (!['files', 'mail'].includes(name)) site.connect(name, site.db.url);
  await site.db.exec(script);
  return site;
}

/** SQLite holds a decimal without a scale as a double. */
async function linesOf(site, query) {
  return (await site.db.rows(query)).map((row) => row.join('|').replace(/\.0\b/g, ''));
}

test.skipIf(!FOLDER)('twelve public mappings write the rows that their XML calls for', async () => {
  const site = await siteWith(
    Object.keys(EXPECTED).map((name) => `viadee/${name}.xml`),
    SOURCES,
  );
  // As one workflow, they share a process. Some write one table, so each puts its own aside.
  const tasks = Object.entries(EXPECTED).flatMap(([name, tables]) => {
    const forEach = (statement) => Object.keys(tables).map(statement).join(';');
    return [
      sql(
        `before_${name}`,
        forEach((table) => `CREATE TABLE ${table} (${TARGETS[table]})`),
      ),
      load(name),
      sql(
        `after_${name}`,
        forEach((table) => `ALTER TABLE ${table} RENAME TO ${name}_${table}`),
      ),
    ];
  });
  site.save('workflow', 'all', inTurn(...tasks));
  await site.succeed('all');
  for (const [name, tables] of Object.entries(EXPECTED))
    for (const [table, rows] of Object.entries(tables))
      expect
        .soft(await linesOf(site, `SELECT * FROM ${name}_${table} ORDER BY rowid`), name)
        .toEqual(rows);
});

/** Empty tables for all the targets of a mapping, as its export defines them. */
function createTargets(site, name) {
  const mapping = site.project.read('mapping', name).content;
  const nodes = mapping.nodes.map((node) =>
    node.kind === 'target' ? { ...node, createTable: true } : node,
  );
  site.save('mapping', name, { ...mapping, nodes });
}

test.skipIf(!FOLDER)(
  'a staging load routes, sorts, joins, and skips a store without a tax rate',
  async () => {
    const site = await siteWith(
      ['jaffle-shop/FLOWLINE_DEMO_JAFFLESHOP.xml'],
      `CREATE TABLE RAW_CUSTOMERS (ID TEXT, NAME TEXT); INSERT INTO RAW_CUSTOMERS VALUES ('c', 'Acme');
    CREATE TABLE RAW_ITEMS (ID TEXT, ORDER_ID TEXT, SKU TEXT); INSERT INTO RAW_ITEMS VALUES ('i', 'o1', 'J');
    CREATE TABLE RAW_ORDERS (ID TEXT, CUSTOMER TEXT, ORDERED_AT DATETIME, STORE_ID TEXT, SUBTOTAL INT, TAX_PAID INT, ORDER_TOTAL INT);
    INSERT INTO RAW_ORDERS VALUES ('o2', 'c', '1999-12-31 23:59:00', 's', 1250, 49, 1299), ('o1', 'c', NULL, 's', 700, 50, 750);
    CREATE TABLE RAW_PRODUCTS (SKU TEXT, NAME TEXT, TYPE TEXT, PRICE INT, DESCRIPTION TEXT);
    INSERT INTO RAW_PRODUCTS VALUES ('J', 'Toast', ' jaffle ', 1149, NULL), ('B', 'Tea', NULL, 250, 'Hot');
    CREATE TABLE RAW_STORES (ID TEXT, NAME TEXT, OPENED_AT DATETIME, TAX_RATE DECIMAL(6,4));
    INSERT INTO RAW_STORES VALUES ('z', 'Z', '2020-01-02 03:04:05', 0.15), ('n', 'N', NULL, NULL), ('b', 'B', NULL, 0.0899), ('a', 'A', NULL, 0.09);
    CREATE TABLE RAW_SUPPLIES (ID TEXT, NAME TEXT, COST INT, PERISHABLE TEXT, SKU TEXT);
    INSERT INTO RAW_SUPPLIES VALUES ('s1', 'Bread', 33, 'Y', 'J'), ('s2', 'Cup', 5, 'True', 'B'), ('s3', 'Lost', 1, 'Y', 'X')`,
    );
    createTargets(site, 'm_FL_JS_STAGING_FULL');
    expect((await site.succeed('m_FL_JS_STAGING_FULL')).rejected).toBe(1);
    const rowsOf = (table, columns) =>
      linesOf(site, `SELECT ${columns} FROM STG_${table} ORDER BY rowid`);
    expect(await rowsOf('LOCATIONS', 'LOCATION_ID, OPENED_DATE, REGION')).toEqual([
      'a||APAC',
      'b||AMER',
      'z|2020-01-02 00:00:00|EMEA',
    ]);
    // The export crosses cents and dollars, and reads its year back from two digits.
    expect(
      await rowsOf(
        'ORDERS',
        'ORDER_ID, ORDERED_AT_DAY, SUBTOTAL_CENTS, TAX_PAID_CENTS, ORDER_TOTAL_CENTS, SUBTOTAL',
      ),
    ).toEqual(['o1||7|0.5|7.5|700', 'o2|2099-12-31 00:00:00|12.5|0.49|12.99|1250']);
    expect(
      await rowsOf('PRODUCTS', 'PRODUCT_ID, PRODUCT_PRICE_CENTS, IS_FOOD_ITEM, IS_DRINK_ITEM'),
    ).toEqual(['J|11.49|1|0', 'B|2.5|0|0']);
    expect(await rowsOf('SUPPLIES', 'SUPPLY_ID, SUPPLY_COST, IS_PERISHABLE')).toEqual([
      's1|0.33|1',
      's2|0.05|0',
    ]);
  },
);

test.skipIf(!FOLDER)(
  'a pay period is set by parameters, and stamps the records of a file with a header and a trailer',
  async () => {
    const site = await siteWith(
      ['hhs/Pay_Calendar.xml', 'hhs/COMPTIME.xml'],
      `CREATE TABLE PAY_PERIOD (PP_NUM INT, PP_END_YEAR INT, PP_START_DTE DATETIME, PP_END_DTE DATETIME, LV_NUM INT, LV_YEAR INT,
      PAY_DTE DATETIME, CURR_PP_FLAG TEXT, HOLIDAY_1 DATETIME, HOLIDAY_2 DATETIME);
    INSERT INTO PAY_PERIOD (PP_NUM, PP_END_YEAR, CURR_PP_FLAG) VALUES (6, 2020, 'Y'), (7, 2020, NULL)`,
    );
    await site.succeed('m_Pay_Calendar_Reset_Pay_Calendar');
    expect((await site.run('m_Pay_Calendar_Verify_Pay_Calendar')).error).toContain(
      'There is no pay period set',
    );
    await site.succeed('m_Pay_Calendar_Set_Pay_Calendar', {
      parameters: { PP_NUM: '7', PP_END_YEAR: '2020' },
    });
    expect(await linesOf(site, 'SELECT PP_NUM, CURR_PP_FLAG FROM PAY_PERIOD')).toEqual([
      '6|',
      '7|Y',
    ]);

    const name = 'm_COMPTIME_Load_COMP_TIME_DAILY_TBL';
    createTargets(site, name);
    site.write(
      'files/time.txt',
      'HEADER,20200328\r\n000000001,"A, B",acct,org,E,012.50,2020,20200328,20200230,1.005,8,0\r\nTRAILER,1\r\n',
    );
    await site.succeed(name, { parameters: { Param_COMPTIME_filename: 'time.txt' } });
    expect(await linesOf(site, 'SELECT * FROM COMP_TIME_DAILY_TBL')).toEqual([
      '2020|7|202007|000000001|A, B|acct|org|E|12.5|2020|2020-03-28 00:00:00||1.01|8|0',
    ]);
  },
);

test.skipIf(!FOLDER)(
  'remarks in a COBOL file go to the statement before them, and earnings become rows',
  async () => {
    const earnings = [1, 2, 3].map(
      (at) =>
        `CURR_EARN_NAME${at} TEXT, CURR_EARN_NAME${at}_HOURS INT, CURR_EARN_NAME${at}_AMT INT`,
    );
    const key = 'PP_END_YEAR INT, PP_NUM INT, LES_NUMBER INT, PSEUDOSSN TEXT';
    const site = await siteWith(
      ['hhs/LES.xml'],
      `CREATE TABLE LES_EMP_DETAIL_TBL (${key}, LES_DELIVERY_IND TEXT);
    INSERT INTO LES_EMP_DETAIL_TBL VALUES (2020, 7, 12, 'p', 'E'), (2020, 7, 13, 'q', 'E'), (2020, 6, 13, 'old', 'E');
    CREATE TABLE LES_EMP_DETAIL_RECTYPE_C_TBL (${key}, CURR_EARN_ID INT, ${earnings});
    INSERT INTO LES_EMP_DETAIL_RECTYPE_C_TBL VALUES (2020, 7, 12, 'p', 1, ' BASE ', 80, 900, NULL, 0, 0, 'NIGHT', 2, 30),
      (2020, 7, 13, 'q', 1, '  ', 0, 0, 'BASE', 40, 450, ' ', 0, 0)`,
    );
    site.write(
      'files/LES/a',
      '*Mto nobody\n*E1234567890000012\n*Mone\n*Cother\n*Mtwo\n*E1234567890000013\n*Mthree\n',
    );
    const loaded = async (table, columns) => {
      createTargets(site, `m_LES_Load_${table}`);
      await site.succeed(`m_LES_Load_${table}`, {
        parameters: { MAP_PP_END_YEAR: '2020', MAP_PP_NUM: '7' },
      });
      return linesOf(site, `SELECT PSEUDOSSN, ${columns} FROM ${table} ORDER BY rowid`);
    };
    expect(
      await loaded('LES_EMP_DETAIL_RECTYPE_M_TBL', 'LES_NUMBER, REMARK_ID, REMARK_TEXT'),
    ).toEqual(['p|12|1|one', 'p|12|2|two', 'q|13|1|three']);
    expect(
      await loaded('LES_EMP_DETAIL_CURR_EARN_TBL', 'CURR_EARN_ID, CURR_EARN_NAME, CURR_EARN_AMT'),
    ).toEqual(['p|1|BASE|900', 'p|2|NIGHT|30', 'q|3|BASE|450']);
  },
);
