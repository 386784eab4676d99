SELECT HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), 'DATABASE', 'CREATE TABLE') * HAS_PERMS_BY_NAME(QUOTENAME(SCHEMA_NAME()), 'SCHEMA', 'ALTER')

SELECT SCHEMA_NAME()

BEGIN TRANSACTION

SET LOCK_TIMEOUT 60000; BEGIN TRANSACTION

DECLARE @outcome INT;
  EXECUTE @outcome = sys.sp_getapplock @Resource = N'rowloom_8f2f16f2fd40956f', @LockMode = 'Exclusive',
  @LockOwner = 'Transaction', @LockTimeout = 60000;
  SELECT @outcome

DELETE FROM STOCK WHERE ID IS NULL

SELECT @@TRANCOUNT

EXECUTE "NOTE" 'x'

SELECT "NR", "ID", "CITY", CAST(NULL AS BIGINT) AS "rowloom_row" INTO "#ROWLOOM_STAGED_1" FROM (SELECT count(*) AS rowloom_none FROM "dbo"."STOCK" WHERE 1 = 0) rowloom_one LEFT JOIN "dbo"."STOCK" ON 1 = 0 WHERE 1 = 0
;SELECT ROWCOUNT_BIG()

SAVE TRANSACTION batch_1
;SELECT ROWCOUNT_BIG()

DROP TABLE IF EXISTS #rowloom_texts

CREATE TABLE #rowloom_texts (turn INT NOT NULL, c0 NVARCHAR(MAX) COLLATE DATABASE_DEFAULT NULL, c1 NVARCHAR(MAX) COLLATE DATABASE_DEFAULT NULL, c2 NVARCHAR(MAX) COLLATE DATABASE_DEFAULT NULL, c3 NVARCHAR(MAX) COLLATE DATABASE_DEFAULT NULL)

insert bulk #rowloom_texts([turn] int, [c0] nvarchar(max), [c1] nvarchar(max), [c2] nvarchar(max), [c3] nvarchar(max)) WITH (KEEP_NULLS,TABLOCK)

-- [1,"5","1","a","1"]

SELECT MIN(CASE WHEN c0 IS NOT NULL AND TRY_CONVERT(int, c0) IS NULL THEN 0 WHEN c1 IS NOT NULL AND TRY_CONVERT(int, c1) IS NULL THEN 1 WHEN CONVERT(VARBINARY(MAX), CONVERT(NVARCHAR(MAX), CONVERT(VARCHAR(MAX), c2 COLLATE Latin1_General_CI_AS))) <> CONVERT(VARBINARY(MAX), c2) THEN 2 WHEN c3 IS NOT NULL AND TRY_CONVERT(bigint, c3) IS NULL THEN 3 END) FROM #rowloom_texts

SELECT name FROM sys.identity_columns WHERE object_id = OBJECT_ID(N'"#ROWLOOM_STAGED_1"')

INSERT INTO "#ROWLOOM_STAGED_1" ("NR", "ID", "CITY", "rowloom_row") SELECT TRY_CONVERT(int, c0), TRY_CONVERT(int, c1), CONVERT(VARCHAR(MAX), c2 COLLATE Latin1_General_CI_AS), TRY_CONVERT(bigint, c3) FROM #rowloom_texts ORDER BY turn
;SELECT ROWCOUNT_BIG()

SAVE TRANSACTION batch_2
;SELECT ROWCOUNT_BIG()

DROP INDEX IF EXISTS rowloom_turn ON "#ROWLOOM_STAGED_1";
  CREATE CLUSTERED INDEX rowloom_turn ON "#ROWLOOM_STAGED_1" ("rowloom_row");
  DECLARE @rowloom_row BIGINT = (SELECT MIN("rowloom_row") FROM "#ROWLOOM_STAGED_1"),
  @rowloom_count BIGINT, @rowloom_changed BIGINT = 0, @rowloom_idle BIGINT = 0;
  WHILE @rowloom_row IS NOT NULL BEGIN
  UPDATE  STOCK SET ID = ID + (SELECT "ID" FROM "#ROWLOOM_STAGED_1" WHERE "rowloom_row" = @rowloom_row) WHERE NR = (SELECT "NR" FROM "#ROWLOOM_STAGED_1" WHERE "rowloom_row" = @rowloom_row)
  ;
  SET @rowloom_count = ROWCOUNT_BIG();
  SET @rowloom_changed += @rowloom_count;
  IF @rowloom_count = 0 SET @rowloom_idle += 1;
  SET @rowloom_row = (SELECT MIN("rowloom_row") FROM "#ROWLOOM_STAGED_1" WHERE "rowloom_row" > @rowloom_row);
  END;
  SELECT @rowloom_changed, @rowloom_idle

DECLARE @outcome INT;
  EXECUTE @outcome = sys.sp_getapplock @Resource = N'rowloom_58f6f836ef37af99', @LockMode = 'Exclusive',
  @LockOwner = 'Transaction', @LockTimeout = 60000;
  SELECT @outcome

CREATE TABLE "rowloom_state" ("name" NVARCHAR(400) NOT NULL, "value" NVARCHAR(MAX) NOT NULL, PRIMARY KEY ("name"))
;SELECT ROWCOUNT_BIG()

DELETE FROM "rowloom_state" WHERE "name" IN (N'refresh/test')
;SELECT ROWCOUNT_BIG()

INSERT INTO "rowloom_state" ("name", "value") VALUES (N'refresh/test', N'<state>')
;SELECT ROWCOUNT_BIG()

COMMIT TRANSACTION
