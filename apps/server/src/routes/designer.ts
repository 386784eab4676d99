import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { RowloomError } from '@rowloom/values';
import { type OpenRoute, partOf } from './route.ts';

const INTERFACES = ['/api', '/v1'];

/** The built designer, which holds nothing of a project but its id. These come last. */
export function designerRoutes(folder: string): OpenRoute[] {
  const assets = { root: join(folder, 'assets'), immutable: true, maxAge: '1y' };
  return [
    {
      method: 'get',
      path: '/assets/:file',
      rule: 'anyone',
      handle(request, response) {
        response.removeHeader('cache-control');
        response.sendFile(partOf(request, 'file'), assets);
      },
    },
    {
      method: 'all',
      path: '/{*page}',
      rule: 'anyone',
      handle({ method, path }, response, { environments, authentication }) {
        const isPage = !INTERFACES.some((one) => `${path}/`.startsWith(`${one}/`));
        if (!isPage || !['GET', 'HEAD'].includes(method))
          throw new RowloomError('not-found', `Rowloom has no ${method} ${path.slice(0, 200)}.`);
        const { id } = environments.served.workspace.project;
        const meta = `<meta name="project" content="${id}"><meta name="access" content="${authentication.signIn ? 'sign-in' : 'token'}">`;
        const page = readFileSync(join(folder, 'index.html'), 'utf8');
        response.type('html').send(page.replace('</head>', `${meta}</head>`));
      },
    },
  ];
}
