import { benchConnectors } from './connectors.ts';
import { benchDimension, benchScale } from './dimension.ts';
import { benchDragging } from './dragging.ts';
import { benchExpressionLoads } from './expression-loads.ts';
import { benchFiles } from './files.ts';
import { benchFunctions } from './functions.ts';
import { printGoals } from './goals.ts';
import { benchImported } from './imported.ts';
import { benchIncremental } from './incremental.ts';
import { benchPreview } from './preview.ts';
import { benchShapes } from './shapes.ts';
import { benchTeam } from './team.ts';
import { benchTransformations } from './transformations.ts';
import { benchWorkflow } from './workflow.ts';

const PARTS = {
  dimension: benchDimension,
  scale: benchScale,
  shapes: benchShapes,
  functions: benchFunctions,
  expressions: benchExpressionLoads,
  incremental: benchIncremental,
  workflow: benchWorkflow,
  dragging: benchDragging,
  transformations: benchTransformations,
  preview: benchPreview,
  imported: benchImported,
  connectors: benchConnectors,
  files: benchFiles,
  team: benchTeam,
};

/** Runs the part that the first argument names, or every part. */
export async function main(args: string[]): Promise<void> {
  const named = Object.entries(PARTS).filter(([name]) => name === args[0]);
  for (const [, part] of named.length > 0 ? named : Object.entries(PARTS))
    await part(args.slice(named.length));
  printGoals();
}
