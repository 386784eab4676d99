import { type Finding, freeName, type InputSetting } from '@rowloom/mapping';
import type { Element } from './element.ts';
import type { Harvest } from './harvest.ts';
import { has, type Instance, portName } from './instance.ts';
import type { Repository } from './repository.ts';
import type { NamedConnection, Session } from './session.ts';
import { portType } from './types.ts';

export interface Importing {
  readonly repository: Repository;
  readonly harvest: Harvest;
}

export interface Setting extends Importing {
  readonly session: Session;
  /** What the Session has before the names of the instances of a mapplet. */
  readonly prefix: string;
  /** Imports a mapplet as one instance uses it, and returns its name in the project. */
  addMapplet(definition: Element, instance: Instance): string;
}

/** What the instances of one mapping or mapplet are converted with. */
export class Conversion {
  readonly setting: Setting;
  readonly session: Session;
  readonly definition: Element;
  readonly instances: Instance[] = [];
  readonly findings: Finding[] = [];
  /** The values of the parameters that name connections. */
  readonly connectionParameters = new Map<string, string>();
  readonly #names: string[] = [];

  constructor(definition: Element, setting: Setting) {
    this.definition = definition;
    this.setting = setting;
    this.session = setting.session;
  }

  nodeName(wanted: string): string {
    const name = freeName(wanted, this.#names);
    this.#names.push(name);
    return name;
  }

  /** Notes something for a person to look at. */
  check({ name: place }: Pick<Instance, 'name'>, reason: string, detail?: string): void {
    this.findings.push({ place, reason, detail });
  }

  typeOf(port: Element): string {
    return portType(port, this.session.isPrecise);
  }

  inputOf(port: Element): InputSetting & { type: string } {
    return {
      name: portName(port.name),
      type: this.typeOf(port),
      default: port.get('DEFAULTVALUE').trim() || undefined,
    };
  }

  inputsOf({ ports }: Instance): (InputSetting & { type: string })[] {
    return ports.filter((port) => has(port, 'INPUT')).map((port) => this.inputOf(port));
  }

  /** The text by which a node names a connection. */
  connection(named: NamedConnection): string {
    const { name: given, database } = this.#meaningOf(named);
    const name = given.replace(/^\w+:/, '');
    const placeholder = this.setting.harvest.connection(name.replace(/^\$+/, ''), database);
    if (!/^\$(?:\$|DBConnection)\w*$/i.test(name)) return placeholder;
    this.connectionParameters.set(name.replace(/^\$+/, ''), placeholder);
    return name;
  }

  /** @param usualFolder the folder that a new Session has */
  fileName(
    instance: Instance,
    usualFolder: string,
    folder: string | undefined,
    name: string,
  ): string {
    const path = `${folder ?? (/[\\/]/.test(name) ? '' : usualFolder)}/${name}`;
    const place = this.setting.harvest.filePlaces.of(path);
    if (place.includes('/'))
      this.check(
        instance,
        'A file of another folder has its name, so it is in a folder of its own.',
        `${path.replace(/[\\/]+/g, '/')} is ${place}`,
      );
    return place;
  }

  #meaningOf(named: NamedConnection): NamedConnection {
    const first = (type: string): Element | undefined =>
      this.instances.find((one) => one.type === type && one.definition && !one.flatFile)
        ?.definition;
    if (/^\$Target$/i.test(named.name))
      return (
        this.session.connectionOf('Target') ?? {
          name: 'Target',
          database: first('Target Definition')?.get('DATABASETYPE'),
        }
      );
    if (!/^\$Source$/i.test(named.name)) return named;
    const source = first('Source Definition');
    return (
      this.session.connectionOf('Source') ?? {
        name: source?.get('DBDNAME') || 'Source',
        database: source?.get('DATABASETYPE'),
      }
    );
  }
}
