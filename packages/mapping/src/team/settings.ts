import { z } from 'zod';

/** How many runs and plans a server has going, and how many more may wait. */
export const runLimitsSchema = z.strictObject({
  atOnce: z.number().int().min(1).max(64).optional(),
  queued: z.number().int().min(0).max(1000).optional(),
});

export type RunLimits = Required<z.infer<typeof runLimitsSchema>>;

export const USUAL_RUN_LIMITS: RunLimits = { atOnce: 4, queued: 100 };

const days = z.number().int().min(1).max(36_500).optional();

/** What has no limit is kept for good. */
export const retentionSchema = z.strictObject({
  runDays: days,
  rejectDays: days,
  auditDays: days,
});
