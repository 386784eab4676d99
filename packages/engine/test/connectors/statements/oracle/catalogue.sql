SELECT "ID", "CITY", TO_CHAR("STAMP", 'YYYY-MM-DD HH24:MI:SS.FF9') || CASE WHEN "STAMP" < DATE '0001-01-01' THEN ' BC' END FROM (SELECT "ID", "CITY", "STAMP"
FROM "CUSTOMER"
ORDER BY "ID" NULLS LAST
OFFSET 10 ROWS FETCH NEXT 5 ROWS ONLY)

SELECT 'key ' || k.constraint_name, CASE WHEN k.constraint_type = 'P' THEN 1 ELSE 0 END, c.column_name, c.position FROM all_constraints k JOIN all_cons_columns c ON c.owner = k.owner AND c.constraint_name = k.constraint_name
  AND k.owner = SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA') AND k.table_name = 'CUSTOMER' AND k.constraint_type IN ('P', 'U') AND k.status = 'ENABLED'
  WHERE k.validated = 'VALIDATED'
  UNION ALL SELECT 'index ' || i.index_name, 0, c.column_name, c.column_position
  FROM all_indexes i JOIN all_ind_columns c ON c.index_owner = i.owner AND c.index_name = i.index_name
  WHERE i.table_owner = SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA') AND i.table_name = 'CUSTOMER' AND i.uniqueness = 'UNIQUE' AND i.status <> 'UNUSABLE' ORDER BY 1, 4

SELECT CASE
  WHEN NOT EXISTS (SELECT 1 FROM all_tables WHERE owner = 'O''Neil' AND table_name = 'DIM') THEN 'is not a table'
  WHEN EXISTS (SELECT 1 FROM all_triggers WHERE table_owner = 'O''Neil' AND table_name = 'DIM' AND status = 'ENABLED') THEN 'has a trigger'
  WHEN EXISTS (SELECT 1 FROM all_tab_identity_cols WHERE owner = 'O''Neil' AND table_name = 'DIM' AND generation_type = 'ALWAYS')
  THEN 'has an identity that takes no value back'
  WHEN EXISTS (SELECT 1 FROM all_tab_columns WHERE owner = 'O''Neil' AND table_name = 'DIM'
  AND (data_type_owner IS NOT NULL OR REGEXP_LIKE(data_type, 'LOB|LONG|JSON|VECTOR')))
  THEN 'has a column that cannot be compared'
  END FROM dual

SELECT NULLIF(k.owner, SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA')), k.table_name, k.constraint_name, c.column_name
  FROM all_constraints p JOIN all_constraints k ON k.r_owner = p.owner AND k.r_constraint_name = p.constraint_name
  JOIN all_cons_columns c ON c.owner = k.owner AND c.constraint_name = k.constraint_name
  WHERE p.owner = 'O''Neil' AND p.table_name = 'DIM' AND k.delete_rule <> 'NO ACTION' AND k.status = 'ENABLED'

SELECT NULLIF(owner, SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA')), object_name FROM all_objects WHERE object_type IN ('TABLE', 'VIEW') AND object_name NOT LIKE 'BIN$%' AND owner IN (SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA')) AND UPPER(object_name) = UPPER('CUSTOMER')

SELECT NULLIF(owner, SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA')), object_name FROM all_objects WHERE object_type IN ('TABLE', 'VIEW') AND object_name NOT LIKE 'BIN$%' AND owner IN (SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA')) AND UPPER(object_name) = UPPER('MISSING')

SELECT NULLIF(table_owner, SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA')), table_name FROM all_synonyms
  WHERE owner IN (SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA'), 'PUBLIC') AND synonym_name = UPPER('MISSING') AND db_link IS NULL
  ORDER BY CASE WHEN owner = 'PUBLIC' THEN 1 ELSE 0 END

SELECT NVL2(procedure_name, object_name, owner), NVL(procedure_name, object_name),
  CASE WHEN NOT EXISTS (SELECT 1 FROM all_arguments a WHERE a.object_id = p.object_id AND a.subprogram_id = p.subprogram_id AND a.data_level = 0 AND a.position = 0) THEN 1 ELSE 0 END,
  (SELECT LISTAGG(a.argument_name || ' ' || a.data_type, ', ' ON OVERFLOW TRUNCATE)
  WITHIN GROUP (ORDER BY a.position) FROM all_arguments a WHERE a.object_id = p.object_id AND a.subprogram_id = p.subprogram_id AND a.data_level = 0 AND a.position > 0),
  CASE WHEN owner = SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA') AND procedure_name IS NULL THEN 1 ELSE 0 END
  FROM all_procedures p WHERE owner IN (SELECT username FROM all_users WHERE oracle_maintained = 'N')
  AND (object_type IN ('PROCEDURE', 'FUNCTION') OR (object_type = 'PACKAGE' AND procedure_name IS NOT NULL AND owner = SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA')))
  ORDER BY 1, 2

SELECT column_name, data_type, char_length, data_precision, data_scale, nullable,
  CASE WHEN default_length > 0 OR identity_column = 'YES' OR EXISTS (SELECT 1 FROM all_triggers WHERE table_owner = SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA') AND table_name = 'CUSTOMER' AND status = 'ENABLED' AND trigger_type = 'BEFORE EACH ROW') THEN 1 ELSE 0 END,
  CASE WHEN virtual_column = 'YES' OR EXISTS (SELECT 1 FROM all_tab_identity_cols i WHERE i.owner = SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA') AND i.table_name = 'CUSTOMER'
  AND i.column_name = c.column_name AND i.generation_type = 'ALWAYS') THEN 1 ELSE 0 END
  FROM all_tab_cols c WHERE c.owner = SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA') AND c.table_name = 'CUSTOMER' AND hidden_column = 'NO' ORDER BY column_id

SELECT constraint_name FROM all_constraints WHERE owner = SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA') AND table_name = 'CUSTOMER' AND constraint_name LIKE 'rowloom_new_%'

SELECT constraint_name, search_condition_vc FROM all_constraints
  WHERE owner = 'O''Neil' AND table_name = 'DIM' AND constraint_type = 'C' AND status = 'ENABLED' AND deferred = 'IMMEDIATE'
  AND LENGTHB(search_condition_vc) < 4000 AND search_condition_vc NOT LIKE '"%" IS NOT NULL' ORDER BY 1

SELECT count(*)
FROM "CUSTOMER"

SELECT k.constraint_name, c.column_name, NULLIF(p.owner, SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA')), p.table_name, p.column_name, CASE WHEN k.deferred = 'DEFERRED' THEN 1 ELSE 0 END
  FROM all_constraints k JOIN all_cons_columns c ON c.owner = k.owner AND c.constraint_name = k.constraint_name
  AND k.owner = SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA') AND k.table_name = 'CUSTOMER' AND k.constraint_type IN ('R') AND k.status = 'ENABLED'
  JOIN all_cons_columns p ON p.owner = k.r_owner AND p.constraint_name = k.r_constraint_name AND p.position = c.position
  ORDER BY 1, c.position

ALTER SESSION SET TIME_ZONE = '+00:00' NLS_CALENDAR = 'GREGORIAN' NLS_NUMERIC_CHARACTERS = '.,'
  NLS_DATE_FORMAT = 'YYYY-MM-DD HH24:MI:SS' NLS_TIMESTAMP_FORMAT = 'YYYY-MM-DD HH24:MI:SS.FF'
  NLS_TIMESTAMP_TZ_FORMAT = 'YYYY-MM-DD HH24:MI:SS.FF TZH:TZM' NLS_COMP = BINARY NLS_SORT = BINARY NLS_NCHAR_CONV_EXCP = TRUE

SELECT NULLIF(owner, SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA')), object_name, CASE WHEN object_type = 'VIEW' THEN 1 ELSE 0 END FROM all_objects WHERE object_type IN ('TABLE', 'VIEW') AND object_name NOT LIKE 'BIN$%' AND owner IN (SELECT username FROM all_users WHERE oracle_maintained = 'N')
  AND object_name NOT LIKE 'ROWLOOM_STAGED_%' ORDER BY 1 NULLS FIRST, 2
