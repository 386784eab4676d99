import { MAX_FILE_BYTES } from '@rowloom/runtime';
import type { AnyTRPCProcedure } from '@trpc/server';
import { nodeHTTPRequestHandler } from '@trpc/server/adapters/node-http';
import { ZodType } from 'zod';
import { ruleOf } from '../access/rules.ts';
import type { Context } from '../context.ts';
import { refusalOf } from '../refusals.ts';
import { parseInput, readJsonText } from '../request-body.ts';
import { appRouter } from '../router.ts';
import { partOf, type RuledRoute } from './route.ts';

const LONG_INPUT = 100_000;

function precheckOf(path: string): Context['precheck'] {
  const found: AnyTRPCProcedure | undefined = Reflect.get(appRouter._def.procedures, path);
  const schemas = found?._def.inputs.filter((one) => one instanceof ZodType) ?? [];
  return (input) => {
    for (const schema of schemas) parseInput(schema, input);
  };
}

/** The designer's own calls. Each meets its own rule too. */
export const procedures: RuledRoute = {
  method: 'post',
  path: '/api/:procedure',
  rule: { role: 'viewer' },
  async handle(request, response, context) {
    const path = partOf(request, 'procedure');
    const rule = ruleOf(path);
    if (rule) response.locals.route = `/api/${path}`;
    response.locals.isRead = !rule?.audit;
    request.body = (await readJsonText(request, MAX_FILE_BYTES / 1024)) || undefined;
    await nodeHTTPRequestHandler({
      req: request,
      res: response,
      path,
      router: appRouter,
      allowBatching: false,
      allowMethodOverride: true,
      createContext: () => ({
        ...context,
        precheck: request.body?.length > LONG_INPUT ? precheckOf(path) : undefined,
      }),
      onError({ error }) {
        response.locals.refusal = refusalOf(error);
        response.locals.cause = error.cause;
      },
    });
  },
};
