import { designerRoutes } from './designer.ts';
import { rejectsAsCsv, upload } from './files.ts';
import { health, metrics } from './operations.ts';
import { procedures } from './procedures.ts';
import type { Route } from './route.ts';
import { RUN_ROUTES } from './runs.ts';
import { SESSION_ROUTES } from './session.ts';

/** All that the server answers. */
export function allRoutes(designer: string): Route[] {
  return [
    procedures,
    health,
    metrics,
    upload,
    rejectsAsCsv,
    ...RUN_ROUTES,
    ...SESSION_ROUTES,
    ...designerRoutes(designer),
  ];
}
