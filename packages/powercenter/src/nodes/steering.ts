import { DEFAULT_GROUP, freeName } from '@rowloom/mapping';
import type { Conversion } from '../conversion.ts';
import { type Converted, type Instance, inTwoSteps, portName } from '../instance.ts';

// The transformations that decide where rows go, in which order and with which flag.

export function filter(instance: Instance, conversion: Conversion): Converted {
  const condition = instance.settings.get('Filter Condition') ?? 'TRUE';
  return {
    nodes: [
      { kind: 'filter', ...instance.header, condition, inputs: conversion.inputsOf(instance) },
    ],
  };
}

export function updateStrategy(instance: Instance, conversion: Conversion): Converted {
  const expression = instance.settings.get('Update Strategy Expression') ?? 'DD_INSERT';
  const node = { kind: 'updateStrategy', ...instance.header, expression } as const;
  const inputs = conversion.inputsOf(instance);
  if (!instance.settings.isOff('Forward Rejected Rows') || conversion.session.forcedFlag)
    return { nodes: [{ ...node, inputs }] };
  const dropping = {
    kind: 'filter',
    name: conversion.nodeName(`${instance.name}_kept`),
    description: `${instance.name} did not forward rejected rows.`,
    condition: `DECODE(\n${expression}\n, DD_REJECT, FALSE, TRUE)`,
    inputs,
  } as const;
  return inTwoSteps(dropping, (passed) => ({ ...node, inputs: passed }), inputs);
}

export function router(instance: Instance, conversion: Conversion): Converted {
  const names = new Map<string, string>();
  const groups = (instance.definition?.inOrder('GROUP', 'ORDER') ?? [])
    .filter((group) => group.get('TYPE') === 'OUTPUT')
    .map((group) => {
      const name = freeName(group.name, [DEFAULT_GROUP, ...names.values()]);
      names.set(group.name, name);
      return { name, condition: group.get('EXPRESSION').trim() || 'TRUE' };
    });
  const ends = new Map(
    instance.ports.map((port) => [
      port.name,
      instance.end(port.get('REF_FIELD'), names.get(port.get('GROUP')) ?? DEFAULT_GROUP),
    ]),
  );
  return {
    nodes: [{ kind: 'router', ...instance.header, groups, inputs: conversion.inputsOf(instance) }],
    output: (port) => ends.get(port) ?? instance.end(port),
  };
}

export function sorter(instance: Instance, conversion: Conversion): Converted {
  const { settings } = instance;
  const keys = instance.ports
    .filter((port) => port.is('ISSORTKEY'))
    .map((port) => ({
      port: portName(port.name),
      descending: port.get('SORTDIRECTION') === 'DESCENDING' || undefined,
    }));
  return {
    nodes: [
      {
        kind: 'sorter',
        ...instance.header,
        keys,
        distinct: settings.isOn('Distinct'),
        ignoreCase: settings.isOff('Case Sensitive'),
        nullsLow: settings.isOn('Null Treated Low'),
        inputs: conversion.inputsOf(instance),
      },
    ],
  };
}
