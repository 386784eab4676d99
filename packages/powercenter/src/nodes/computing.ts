import { tokenise } from '@rowloom/expression';
import {
  type ComputedSettings,
  type InputSetting,
  type MappingNode,
  RANKINDEX,
} from '@rowloom/mapping';
import type { Conversion } from '../conversion.ts';
import type { Element } from '../element.ts';
import { type Converted, has, type Instance, inTwoSteps, portName } from '../instance.ts';
import { Unsupported } from './unsupported.ts';

const STOCK_DEFAULT = /^\s*(?:ERROR\s*\(\s*'transformation error'\s*\)\s*)?$/i;

/** PowerCenter runs a port that has no expression, or only a comment. */
function orNull(text: string): string {
  return (tokenise(text).length > 0 ? text : `${text}\nNULL`).trim();
}

function computedPorts(instance: Instance, conversion: Conversion): ComputedSettings {
  const computed = (port: Element): { name: string; type: string; expression: string } => ({
    name: portName(port.name),
    type: conversion.typeOf(port),
    expression: orNull(port.get('EXPRESSION')),
  });
  const variables = instance.ports.filter((port) => has(port, 'LOCAL VARIABLE')).map(computed);
  const outputs = instance.ports
    .filter(
      (port) =>
        has(port, 'OUTPUT') && !has(port, 'INPUT') && port.get('EXPRESSIONTYPE') !== RANKINDEX,
    )
    .map((port) => ({
      ...computed(port),
      default: STOCK_DEFAULT.test(port.get('DEFAULTVALUE')) ? undefined : port.get('DEFAULTVALUE'),
    }));
  return {
    inputs: conversion.inputsOf(instance),
    variables: variables.length > 0 ? variables : undefined,
    outputs,
  };
}

function portsFor({ ports }: Instance, use: string): string[] {
  return ports
    .filter((port) => port.get('EXPRESSIONTYPE').includes(use))
    .map(({ name }) => portName(name));
}

export function expression(instance: Instance, conversion: Conversion): Converted {
  return {
    nodes: [{ kind: 'expression', ...instance.header, ...computedPorts(instance, conversion) }],
  };
}

export function aggregator(instance: Instance, conversion: Conversion): Converted {
  if (conversion.session.settings.isOn('Incremental Aggregation'))
    throw new Unsupported('Incremental aggregation', 'Use an Aggregator over all the rows.');
  const [groupBy, keepOrder] = [
    portsFor(instance, 'GROUPBY'),
    instance.settings.isOn('Sorted Input'),
  ];
  const { inputs, variables, outputs } = computedPorts(instance, conversion);
  const keys = outputs.filter(({ name }) => groupBy.includes(name));
  const grouping = (ports: InputSetting[]): MappingNode => ({
    kind: 'aggregator',
    ...instance.header,
    groupBy,
    keepOrder,
    inputs: ports,
    variables,
    outputs: outputs.filter((one) => !keys.includes(one)),
  });
  if (keys.length === 0) return { nodes: [grouping(inputs)] };
  const name = conversion.nodeName(`${instance.name}_keys`);
  return inTwoSteps({ kind: 'expression', name, inputs, variables, outputs: keys }, grouping, [
    ...inputs,
    ...keys,
  ]);
}

export function rank(instance: Instance, conversion: Conversion): Converted {
  const { settings } = instance;
  const computed = computedPorts(instance, conversion);
  const { inputs, outputs } = computed;
  const index = instance.ports.find((port) => port.get('EXPRESSIONTYPE') === RANKINDEX)?.name;
  const ranking = (ports: InputSetting[]): MappingNode => ({
    kind: 'rank',
    ...instance.header,
    by: portsFor(instance, 'RANKPORT')[0] ?? '',
    bottom: settings.says('Top/Bottom', 'Bottom') || undefined,
    count: settings.get('Number of Ranks') ?? '1',
    groupBy: portsFor(instance, 'GROUPBY'),
    ignoreCase: settings.isOff('Case Sensitive String Comparison'),
    inputs: ports,
  });
  const converted =
    outputs.length > 0 || computed.variables
      ? inTwoSteps(
          { kind: 'expression', name: conversion.nodeName(`${instance.name}_values`), ...computed },
          ranking,
          [...inputs, ...outputs],
        )
      : { nodes: [ranking(inputs)] };
  return { ...converted, output: (port) => instance.end(port === index ? RANKINDEX : port) };
}
