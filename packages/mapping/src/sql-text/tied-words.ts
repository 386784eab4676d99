import { withoutProse } from './statements.ts';

const WORDS = {
  Oracle:
    /\b(?:NVL2?|DECODE|TO_NUMBER|TO_DATE|TO_CHAR|ADD_MONTHS|MONTHS_BETWEEN|TRUNC|LISTAGG)(?=\s*\()|\b(?:SYSDATE|SYSTIMESTAMP|ROWNUM|ROWID|DUAL|MINUS|CONNECT BY)\b|\(\+\)/gi,
  'SQL Server':
    /\b(?:GETDATE|ISNULL|CONVERT|DATEADD|DATEDIFF|DATEPART|LEN|CHARINDEX)(?=\s*\()|\b(?:TOP(?=\s*[\d(])|NOLOCK\b|dbo(?=\.))/gi,
  Teradata: /\b(?:QUALIFY|SEL|ZEROIFNULL|OREPLACE|COLLECT STATISTICS)\b/gi,
  DB2: /\b(?:SYSIBM|WITH UR|CURRENT DATE|CURRENT TIMESTAMP)\b/gi,
};

/** The database that some SQL was most likely written for, if it has words that others lack. */
export function tiedWordsIn(sql: string): { database: string; words: string[] } | undefined {
  const code = withoutProse(sql, 'oracle');
  return Object.entries(WORDS)
    .map(([database, pattern]) => ({
      database,
      words: [...new Set(code.match(pattern)?.map((word) => word.toUpperCase()))],
    }))
    .filter(({ words }) => words.length > 0)
    .sort((a, b) => b.words.length - a.words.length)[0];
}
