import type { FunctionName } from '@rowloom/expression';
import { CONDITION_TRANSLATIONS } from './conditions.ts';
import { CONVERSION_TRANSLATIONS } from './conversions.ts';
import { NUMBER_AND_DATE_TRANSLATIONS } from './numbers-and-dates.ts';
import { TEXT_TRANSLATIONS } from './text.ts';
import type { Translation } from './translation.ts';

export const TRANSLATIONS: Record<FunctionName, Translation> = {
  ...CONDITION_TRANSLATIONS,
  ...TEXT_TRANSLATIONS,
  ...CONVERSION_TRANSLATIONS,
  ...NUMBER_AND_DATE_TRANSLATIONS,
};
