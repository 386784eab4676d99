import { sameName } from '@rowloom/expression';
import { present } from '@rowloom/values';
import type { Conversion } from '../conversion.ts';
import type { Element } from '../element.ts';
import { type Converted, type Instance, portName } from '../instance.ts';
import { bareName, defaultOf } from '../parameters.ts';
import { valueType } from '../types.ts';

/** The ports of a mapplet as a mapping sees them. Each names the one within that it leads to. */
function outerPorts(mapplet: Element): Element[] {
  const outside = mapplet.all('TRANSFORMATION').find((one) => one.get('TYPE') === 'Mapplet');
  return outside?.all('TRANSFORMFIELD') ?? [];
}

/** The types of an Input or an Output mean nothing: its ports have those of the ports that they are linked to. */
export function mappletInput(instance: Instance, conversion: Conversion): Converted {
  const outer = outerPorts(conversion.definition).filter(
    (one) => one.get('MAPPLETGROUP') === instance.element.name,
  );
  const ports = instance.ports.map((port) => ({
    name: portName(port.name),
    type: conversion.typeOf(outer.find((one) => one.get('REF_FIELD') === port.name) ?? port),
  }));
  return { nodes: [{ kind: 'mappletInput', ...instance.header, ports }] };
}

export function mappletOutput(instance: Instance, conversion: Conversion): Converted {
  const inputs = instance.ports.map((port) => ({
    name: portName(port.name),
    type: instance.feeds.has(port.name) ? undefined : conversion.typeOf(port),
  }));
  return { nodes: [{ kind: 'mappletOutput', ...instance.header, inputs }] };
}

/** A parameter of a mapplet has nothing to do with the mapping's of the same name. */
function ownValues(instance: Instance, conversion: Conversion): Record<string, string> | undefined {
  const outer = conversion.definition.all('MAPPINGVARIABLE');
  const values = instance
    .all('MAPPINGVARIABLE')
    .filter(({ name }) => outer.some((one) => sameName(one.name, name)))
    .flatMap((variable) => {
      const value = defaultOf(variable, valueType(variable, conversion.session.isPrecise));
      if (value !== undefined) return [[bareName(variable.name), value]];
      const reason = "A parameter of the mapplet has no value, and takes that of the mapping's.";
      conversion.check(instance, reason, variable.name);
      return [];
    });
  return values.length > 0 ? Object.fromEntries(values) : undefined;
}

export function mapplet(instance: Instance, conversion: Conversion): Converted {
  const definition = present(instance.definition);
  const ports = new Map(outerPorts(definition).map((port) => [port.name, port]));
  const endsAt = (type: string): Converted['input'] => {
    const groups = definition
      .all('INSTANCE')
      .filter((one) => one.get('TRANSFORMATION_TYPE') === type);
    return (port) => {
      const group =
        groups.length > 1 ? portName(ports.get(port)?.get('MAPPLETGROUP') ?? '') : undefined;
      return instance.end(ports.get(port)?.get('REF_FIELD') || port, group);
    };
  };
  const name = conversion.setting.addMapplet(definition, instance);
  return {
    nodes: [
      {
        kind: 'mapplet',
        ...instance.header,
        mapplet: name,
        parameters: ownValues(instance, conversion),
      },
    ],
    input: endsAt('Input Transformation'),
    output: endsAt('Output Transformation'),
  };
}
