import { HAS_POSTGRES, IS_THOROUGH } from '@rowloom/testing';
import { describe } from 'vitest';
import { insideDatabase } from './places.ts';
import { sameDimensions, sameGraphs, sameJobs, sameQuotients, sameRejects } from './same-loads.ts';
import { sameValues } from './same-values.ts';

describe.skipIf(!HAS_POSTGRES)('inside PostgreSQL', () => {
  const place = insideDatabase();
  sameDimensions(place, [
    ['scd1', { deletes: true }],
    ['scd2', { deletes: true, orderBy: 'born' }],
  ]);
  sameRejects(place);
  sameQuotients(place);
  sameJobs(place);
  sameGraphs(place, IS_THOROUGH ? 100 : 5);
  sameValues(place, IS_THOROUGH ? 1 : 8);
});
