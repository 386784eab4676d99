import { freeName, type JoinerNode } from '@rowloom/mapping';
import type { Conversion } from '../conversion.ts';
import { type Converted, has, type Instance, portName } from '../instance.ts';
import { comparisonsIn, makeComparable, portCalled } from './conditions.ts';

const JOINS = new Map<string, JoinerNode['join']>([
  ['master outer join', 'masterOuter'],
  ['detail outer join', 'detailOuter'],
  ['full outer join', 'fullOuter'],
]);

export function joiner(instance: Instance, conversion: Conversion): Converted {
  const { settings, ports } = instance;
  const sideOf = (isMaster: boolean): ReturnType<Conversion['inputsOf']> =>
    ports
      .filter((port) => has(port, 'MASTER') === isMaster)
      .map((port) => conversion.inputOf(port));
  const [master, detail] = [sideOf(true), sideOf(false)];
  const conditions = comparisonsIn(settings.get('Join Condition')).map(({ left, right }) => {
    const [first, second] = portCalled(left, master) ? [left, right] : [right, left];
    const [own, other] = [portCalled(first, master), portCalled(second, detail)];
    makeComparable(own, other);
    return { master: own?.name ?? first, detail: other?.name ?? second };
  });
  const join = JOINS.get(settings.get('Join Type')?.toLowerCase() ?? '') ?? 'normal';
  const ignoreCase = settings.isOff('Case Sensitive String Comparison');
  const masters = new Set(master.map(({ name }) => name));
  return {
    nodes: [{ kind: 'joiner', ...instance.header, join, conditions, ignoreCase, master, detail }],
    input: (port) => instance.end(port, masters.has(portName(port)) ? 'master' : 'detail'),
  };
}

export function union(instance: Instance, conversion: Conversion): Converted {
  const { ports, feeds } = instance;
  const outputs = ports.filter((port) => has(port, 'OUTPUT'));
  const dependencies = new Map(
    instance.all('FIELDDEPENDENCY').map((one) => [one.get('INPUTFIELD'), one.get('OUTPUTFIELD')]),
  );
  const [groups, ends]: [{ name: string }[], Map<string, string>] = [[], new Map()];
  for (const group of instance.definition?.inOrder('GROUP', 'ORDER') ?? []) {
    const own = ports.filter((port) => port.get('GROUP') === group.name);
    if (!own.some((port) => feeds.has(port.name))) continue;
    const name = freeName(
      group.name,
      groups.map((one) => one.name),
    );
    groups.push({ name });
    for (const [at, port] of own.entries())
      ends.set(
        port.name,
        instance.end(dependencies.get(port.name) ?? outputs[at]?.name ?? port.name, name),
      );
  }
  const inputs = outputs.map((port) => ({ ...conversion.inputOf(port), default: undefined }));
  return {
    nodes: [{ kind: 'union', ...instance.header, groups, inputs }],
    input: (port) => ends.get(port) ?? instance.end(port),
  };
}
