import { type Graph, itemNameSchema } from '@rowloom/mapping';
import type { Project } from '@rowloom/runtime';
import { z } from 'zod';

// A draft can send any SQL to any connection, or be made to take long. So those who may not edit get the
// saved file, whatever they send.

/** Gives an input with the saved file in place of its draft. */
export type WithSaved = (input: unknown, project: Project) => object;

const named = z.looseObject({ name: itemNameSchema });

function savedGraph(project: Project, kind: 'mapping' | 'mapplet', name: string): Graph {
  const { errorLimit, conversions, parameters, nodes, links } = project.view(kind, name).content;
  return { errorLimit, conversions, parameters, nodes, links };
}

/** @param kind that of the input, when absent */
export function withSavedGraph(kind?: 'mapping' | 'mapplet'): WithSaved {
  return (input, project) => {
    const given = named.parse(input);
    const own = kind ?? (given.kind === 'mapplet' ? 'mapplet' : 'mapping');
    return { ...given, mapping: savedGraph(project, own, given.name) };
  };
}

export function withSavedContent(kind: 'mapping' | 'workflow'): WithSaved {
  return (input, project) => {
    const given = named.parse(input);
    return { ...given, content: project.view(kind, given.name).content };
  };
}

export const withSavedMappingOfTest: WithSaved = (input, project) => {
  const given = named.extend({ mapping: named }).parse(input);
  const { name } = given.mapping;
  return { ...given, mapping: { name, content: savedGraph(project, 'mapping', name) } };
};
