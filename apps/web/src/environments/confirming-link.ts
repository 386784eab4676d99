import { UNCONFIRMED } from '@rowloom/mapping';
import type { AppRouter } from '@rowloom/server';
import type { Operation, TRPCLink } from '@trpc/client';
import { observable } from '@trpc/server/observable';
import { askToWrite } from './confirmation.tsx';
import type { TabEnvironment } from './tab-environment.ts';

const ACTIONS: Partial<Record<string, string>> = {
  'runs.restart': 'Restart the run',
  'runs.applyPlan': 'Apply the plan',
  'runs.undo': 'Undo the run',
  'state.set': 'Change the saved value',
  'catalogue.addColumns': 'Add the columns',
};

function actionOf({ path, input }: Operation): string {
  const isRun = path === 'runs.start' && input instanceof Object && 'name' in input;
  return isRun ? `Run ${input.name}` : (ACTIONS[path] ?? 'Write');
}

/** The server refuses a write in a protected environment. This asks the user, and sends it again. */
export function confirmingLink(environment: TabEnvironment): TRPCLink<AppRouter> {
  return () =>
    ({ op, next }) =>
      observable((observer) =>
        next(op).subscribe({
          ...observer,
          async error(refusal) {
            const { name = '' } = environment;
            const isAsked = refusal.data?.diagnostic.code === UNCONFIRMED;
            if (!isAsked || !(await askToWrite(name, actionOf(op)))) return observer.error(refusal);
            next({ ...op, context: { confirmed: name } }).subscribe(observer);
          },
        }),
      );
}
