import { catalogue } from './routers/catalogue.ts';
import { connections } from './routers/connections.ts';
import { environments } from './routers/environments.ts';
import { explorer } from './routers/explorer.ts';
import { fileTargets } from './routers/file-targets.ts';
import { functions } from './routers/functions.ts';
import { lineage } from './routers/lineage.ts';
import { mappings, mapplets } from './routers/mappings.ts';
import { migration } from './routers/migration.ts';
import { parameters } from './routers/parameters.ts';
import { demo, project } from './routers/project.ts';
import { runs } from './routers/runs.ts';
import { state } from './routers/state.ts';
import { audit, tokens, users } from './routers/team.ts';
import { tests } from './routers/tests.ts';
import { workflows } from './routers/workflows.ts';
import { router } from './trpc.ts';

export const appRouter = router({
  project,
  explorer,
  demo,
  connections,
  environments,
  catalogue,
  fileTargets,
  mappings,
  workflows,
  mapplets,
  parameters,
  functions,
  state,
  runs,
  tests,
  lineage,
  migration,
  users,
  tokens,
  audit,
});

export type AppRouter = typeof appRouter;
