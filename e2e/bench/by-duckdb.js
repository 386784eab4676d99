// Runs statements in DuckDB as its own client would, with Rowloom's memory limit.
import { DuckDBInstance } from '@duckdb/node-api';

const [path, statements] = process.argv.slice(2);
const instance = await DuckDBInstance.create(path, { memory_limit: '512MB' });
const connection = await instance.connect();
await connection.run(statements);
connection.closeSync();
instance.closeSync();
