import { MAX_FILE_BYTES } from '@rowloom/runtime';
import { nodeHTTPRequestHandler } from '@trpc/server/adapters/node-http';
import { ruleOf } from '../access/rules.ts';
import { refusalOf } from '../refusals.ts';
import { readJsonText } from '../request-body.ts';
import { appRouter } from '../router.ts';
import { partOf, type RuledRoute } from './route.ts';

/** The designer's own calls. Each meets its own rule too. */
export const procedures: RuledRoute = {
  method: 'post',
  path: '/api/:procedure',
  rule: { role: 'viewer' },
  async handle(request, response, context) {
    const path = partOf(request, 'procedure');
    const rule = ruleOf(path);
    if (rule) response.locals.route = `/api/${path}`;
    response.locals.isRead = !rule?.tell;
    request.body = (await readJsonText(request, MAX_FILE_BYTES / 1024)) || undefined;
    await nodeHTTPRequestHandler({
      req: request,
      res: response,
      path,
      router: appRouter,
      allowBatching: false,
      allowMethodOverride: true,
      createContext: () => context,
      onError({ error }) {
        response.locals.refusal = refusalOf(error);
        response.locals.cause = error.cause;
      },
    });
  },
};
