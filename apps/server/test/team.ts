import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { demoProject, serveProject, Visitor } from '@rowloom/testing';
import { afterAll } from 'vitest';

export function changeSettings(project, settings) {
  const path = join(project, 'rowloom.json');
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), ...settings }));
}

export function saveWorkflow(project, name, workflow) {
  writeFileSync(
    join(project, `workflows/${name}.json`),
    JSON.stringify({ formatVersion: 1, ...workflow }),
  );
}

/** A task that goes on until a file of its name is in the project. */
export function held(name) {
  return { kind: 'command', name, command: `until [ -e ${name} ]; do sleep 0.05; done` };
}

/** The demo on a server with sign-in, and a user of each role who is named after it. */
export async function serveTeam(roles = ['viewer', 'operator', 'designer']) {
  const project = await demoProject();
  changeSettings(project, { allowCommands: true });
  const server = await serveProject(project, 0, '--sign-in');
  afterAll(() => server.stop());
  const administrator = await Visitor.setUp(server.address, 'administrator');
  const users = { administrator };
  for (const role of roles) users[role] = await administrator.addUser(role, role);
  return { project, server, port: administrator.port, ...users };
}
