import { HAS_POSTGRES, TRINO } from '@rowloom/testing';
import { describe } from 'vitest';
import { IS_THOROUGH, onTrino } from './places.ts';
import { sameDimensions, sameGraphs, sameJobs, sameRejects } from './same-loads.ts';
import { sameValues } from './same-values.ts';

describe.skipIf(!HAS_POSTGRES || !TRINO)('on Trino', () => {
  const place = onTrino();
  sameDimensions(place, [
    ['scd1', {}],
    ['scd2', {}],
  ]);
  sameRejects(place);
  sameJobs(place);
  sameGraphs(place, IS_THOROUGH ? 40 : 4, 1);
  sameValues(place, IS_THOROUGH ? 1 : 10);
});
