import { present } from '@rowloom/values';
import type { Conversion } from '../conversion.ts';
import { type Converted, type Instance, portName } from '../instance.ts';

export function mappletInput(instance: Instance, conversion: Conversion): Converted {
  const ports = instance.ports.map((port) => ({
    name: portName(port.name),
    type: conversion.typeOf(port),
  }));
  return { nodes: [{ kind: 'mappletInput', ...instance.header, ports }] };
}

export function mappletOutput(instance: Instance, conversion: Conversion): Converted {
  const inputs = instance.ports.map((port) => conversion.inputOf(port));
  return { nodes: [{ kind: 'mappletOutput', ...instance.header, inputs }] };
}

/** Its ports are those of a transformation in the mapplet, and each names the one that it leads to. */
export function mapplet(instance: Instance, conversion: Conversion): Converted {
  const definition = present(instance.definition);
  const outside = definition.all('TRANSFORMATION').find((one) => one.get('TYPE') === 'Mapplet');
  const ports = new Map(outside?.all('TRANSFORMFIELD').map((port) => [port.name, port]));
  const outputs = definition
    .all('INSTANCE')
    .filter((one) => one.get('TRANSFORMATION_TYPE') === 'Output Transformation');
  const innerOf = (port: string): string => ports.get(port)?.get('REF_FIELD') || port;
  const groupOf = (port: string): string | undefined =>
    outputs.length > 1 ? portName(ports.get(port)?.get('MAPPLETGROUP') ?? '') : undefined;
  return {
    nodes: [
      {
        kind: 'mapplet',
        ...instance.header,
        mapplet: conversion.setting.addMapplet(definition, instance),
      },
    ],
    input: (port) => instance.end(innerOf(port)),
    output: (port) => instance.end(innerOf(port), groupOf(port)),
  };
}
