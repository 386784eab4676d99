import { expect, test } from 'vitest';
import { isSecret, withoutPasswords } from '../../../powercenter/src/passwords.ts';

test.each([
  'mysql -u etl -phunter2 dwh',
  'pmcmd startworkflow -u etl -p hunter2 wf',
  'export DB_PASSWORD="hunter2"; load',
  'curl -u etl:hunter2 https://example.org',
  'wget ftp://etl:hunter2@example.org/a',
  'sqlplus -s ${DBU}/hunter2@orcl',
  'user bob hunter2',
  'net use Z: \\\\host\\share /user:etl hunter2',
  'echo hunter2 | sqlplus etl',
  'sqlldr userid=etl/hunter2 control=a',
  'infacmd.sh ping -un etl -pd hunter2',
  'pmcmd startworkflow -sv IS \\\n -u etl \\\n -p hunter2 wf',
  'sqlplus /nolog <<E\nconn etl/hunter2\nE',
  'unzip -P hunter2 a.zip',
  'ncftpput -u etl -p hunter2 host / a',
  'beeline -n etl -p hunter2',
  'DriverManager.getConnection(url, "etl", "hunter2");',
])('the password in %s is not kept', (command) => {
  expect(withoutPasswords(command)).toBe(command.replace(/"?hunter2"?/, 'PASSWORD_REMOVED'));
});

test('a variable is a secret by its name', () => {
  const secrets = ['$$DB_PASSWORD_PROD', '$$PWD_SRC', '$$FTPPASS', '$$ApiToken'];
  const others = ['$$PASSWORD_FILE', '$$BYPASS', '$$PASSENGERS', '$$TOKEN_COUNT'];
  expect([...secrets, ...others].filter(isSecret)).toEqual(secrets);
});
