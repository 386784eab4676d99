DECLARE @query NVARCHAR(MAX) = CAST(N'' AS NVARCHAR(MAX)) + N'SELECT "CITY" FROM "CUSTOMER"';
EXECUTE sys.sp_describe_first_result_set @query, NULL, 0

DECLARE @query NVARCHAR(MAX) = CAST(N'' AS NVARCHAR(MAX)) + N'SELECT "ID", "CITY", "STAMP"
FROM "dbo"."CUSTOMER"
ORDER BY "ID"
OFFSET 10 ROWS FETCH NEXT 5 ROWS ONLY';
EXECUTE (@query) WITH RESULT SETS ((c0 int, c1 NVARCHAR(MAX), c2 NVARCHAR(50)))

DECLARE @query NVARCHAR(MAX) = CAST(N'' AS NVARCHAR(MAX)) + N'SELECT "ID", "CITY", "STAMP"
FROM "dbo"."CUSTOMER"
ORDER BY "ID"
OFFSET 10 ROWS FETCH NEXT 5 ROWS ONLY';
EXECUTE sys.sp_describe_first_result_set @query, NULL, 0

DECLARE @query NVARCHAR(MAX) = CAST(N'' AS NVARCHAR(MAX)) + N'SELECT * FROM "dbo"."CUSTOMER"';
EXECUTE sys.sp_describe_first_result_set @query, NULL, 0

DECLARE @query NVARCHAR(MAX) = CAST(N'' AS NVARCHAR(MAX)) + N'SELECT count_big(*)
FROM "dbo"."CUSTOMER"';
EXECUTE sys.sp_describe_first_result_set @query, NULL, 0

SELECT CASE
  WHEN type = 'V' THEN 'is not a table'
  WHEN EXISTS (SELECT 1 FROM sys.triggers WHERE parent_id = OBJECT_ID(N'"O''Neil"."DIM"') AND is_disabled = 0) THEN 'has a trigger'
  WHEN EXISTS (SELECT 1 FROM sys.indexes WHERE object_id = OBJECT_ID(N'"O''Neil"."DIM"') AND ignore_dup_key = 1) THEN 'has an index that drops rows'
  WHEN EXISTS (SELECT 1 FROM sys.columns WHERE object_id = OBJECT_ID(N'"O''Neil"."DIM"') AND TYPE_NAME(system_type_id) IN ('text', 'ntext', 'image', 'sql_variant'))
  THEN 'has a column that cannot be compared'
  END FROM sys.objects WHERE object_id = OBJECT_ID(N'"O''Neil"."DIM"')

SELECT OBJECT_SCHEMA_NAME(f.parent_object_id), OBJECT_NAME(f.parent_object_id), f.name, COL_NAME(k.parent_object_id, k.parent_column_id)
  FROM sys.foreign_keys f JOIN sys.foreign_key_columns k ON k.constraint_object_id = f.object_id
  WHERE f.referenced_object_id = OBJECT_ID(N'"O''Neil"."DIM"') AND f.delete_referential_action <> 0 AND f.is_disabled = 0

SELECT SCHEMA_NAME(o.schema_id), o.name FROM sys.objects o WITH (READPAST, READCOMMITTEDLOCK) WHERE o.is_ms_shipped = 0 AND o.type IN ('U', 'V')
  AND LOWER(SCHEMA_NAME(o.schema_id)) = LOWER(N'dbo') AND LOWER(o.name) = LOWER(N'MISSING')

SELECT SCHEMA_NAME(o.schema_id), o.name FROM sys.objects o WITH (READPAST, READCOMMITTEDLOCK) WHERE o.is_ms_shipped = 0 AND o.type IN ('U', 'V')
  AND LOWER(SCHEMA_NAME(o.schema_id)) = LOWER(SCHEMA_NAME()) AND LOWER(o.name) = LOWER(N'CUSTOMER')

SELECT SCHEMA_NAME(o.schema_id), o.name FROM sys.objects o WITH (READPAST, READCOMMITTEDLOCK) WHERE o.is_ms_shipped = 0 AND o.type IN ('U', 'V')
  AND LOWER(SCHEMA_NAME(o.schema_id)) = LOWER(SCHEMA_NAME()) AND LOWER(o.name) = LOWER(N'MISSING')

SELECT SCHEMA_NAME(o.schema_id), o.name, CASE WHEN o.type = 'P' THEN 1 ELSE 0 END, STUFF((SELECT ', ' + p.name + ' ' + TYPE_NAME(p.user_type_id) FROM sys.parameters p
  WHERE p.object_id = o.object_id AND p.parameter_id > 0 ORDER BY p.parameter_id FOR XML PATH('')), 1, 2, ''), CASE WHEN o.type = 'P' AND SCHEMA_NAME(o.schema_id) IN (SCHEMA_NAME(), 'dbo') THEN 1 ELSE 0 END
  FROM sys.objects o WITH (READPAST, READCOMMITTEDLOCK) WHERE o.is_ms_shipped = 0 AND o.type IN ('P', 'FN') ORDER BY 1, 2

SELECT SCHEMA_NAME(o.schema_id), o.name, CASE WHEN o.type = 'V' THEN 1 ELSE 0 END FROM sys.objects o WITH (READPAST, READCOMMITTEDLOCK) WHERE o.is_ms_shipped = 0 AND o.type IN ('U', 'V') ORDER BY 1, 2

SELECT c.name, CASE WHEN c.is_nullable = 1 THEN 1 ELSE 0 END, CASE WHEN c.default_object_id <> 0 OR c.is_identity = 1 OR EXISTS (SELECT 1 FROM sys.triggers WHERE parent_id = OBJECT_ID(N'"dbo"."CUSTOMER"') AND is_disabled = 0 AND is_instead_of_trigger = 1) THEN 1 ELSE 0 END, CASE WHEN c.is_computed = 1 OR c.generated_always_type <> 0 OR TYPE_NAME(c.system_type_id) = 'timestamp' THEN 1 ELSE 0 END
  FROM sys.columns c WHERE c.object_id = OBJECT_ID(N'"dbo"."CUSTOMER"')

SELECT count_big(*)
FROM "dbo"."CUSTOMER"

SELECT f.name, COL_NAME(k.parent_object_id, k.parent_column_id),
  OBJECT_SCHEMA_NAME(k.referenced_object_id), OBJECT_NAME(k.referenced_object_id), COL_NAME(k.referenced_object_id, k.referenced_column_id)
  FROM sys.foreign_keys f JOIN sys.foreign_key_columns k ON k.constraint_object_id = f.object_id
  WHERE f.parent_object_id = OBJECT_ID(N'"dbo"."CUSTOMER"') AND f.is_disabled = 0 ORDER BY 1, k.constraint_column_id

SELECT i.name, CASE WHEN i.is_primary_key = 1 THEN 1 ELSE 0 END, COL_NAME(k.object_id, k.column_id)
  FROM sys.indexes i JOIN sys.index_columns k ON k.object_id = i.object_id AND k.index_id = i.index_id
  WHERE i.object_id = OBJECT_ID(N'"dbo"."CUSTOMER"') AND i.is_unique = 1 AND i.has_filter = 0 AND i.is_disabled = 0 AND k.key_ordinal > 0
  ORDER BY 1, k.key_ordinal

SELECT name, definition FROM sys.check_constraints
  WHERE parent_object_id = OBJECT_ID(N'"O''Neil"."DIM"') AND is_disabled = 0 AND definition IS NOT NULL ORDER BY 1

set ansi_nulls on
set ansi_null_dflt_on on
set ansi_padding on
set ansi_warnings on
set arithabort on
set concat_null_yields_null on
set datefirst 7
set dateformat ymd
set implicit_transactions off
set language us_english
set numeric_roundabort off
set quoted_identifier on
set textsize 2147483647
set transaction isolation level read committed
set xact_abort off

BEGIN TRANSACTION
