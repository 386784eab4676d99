import type { OpenRoute, RuledRoute } from './route.ts';

/** A load balancer asks by an address of its own choosing, and learns nothing else. */
export const health: OpenRoute = {
  method: 'get',
  path: '/health',
  rule: 'anyone',
  isAnySite: true,
  async handle(_request, response, { environments, stopping }) {
    const probe = async (): Promise<unknown> => {
      const { workspace } = environments.served;
      workspace.project.readSettings();
      return (await workspace.store()).history.running();
    };
    const status = stopping.aborted
      ? 'stopping'
      : await probe().then(
          () => 'ok',
          () => 'failing',
        );
    response.status(status === 'ok' ? 200 : 503).json({ status });
  },
};

export const metrics: RuledRoute = {
  method: 'get',
  path: '/metrics',
  rule: { role: 'viewer' },
  async handle(_request, response, { metrics: { registry } }) {
    response.set('content-type', registry.contentType).end(await registry.metrics());
  },
};
