import { imported } from './imported.ts';
import { fileSource, fileTarget, instance, port, reading, tag } from './xml.ts';

export const PORTS = ['K string', 'N integer'];
export const passing = PORTS.map((one) => port(one));

/** The mapping `m`, from the file IN through `SQ` and some nodes to the file OUT. */
export async function through({ parts, fields = PORTS, folder = [], rows = 'b,1\nA,2\nb,3\na,4' }) {
  const mapping = tag(
    'MAPPING',
    { NAME: 'm' },
    reading('IN', PORTS),
    parts,
    instance('OUT', 'Target Definition'),
  );
  const site = await imported(
    { Sales: [fileSource('IN', PORTS), fileTarget('OUT', fields), mapping, folder] },
    { isConnected: true },
  );
  site.write('files/IN.dat', `K,N\n${rows}\n`);
  const lines = async (workflow) => {
    await (workflow ? site.succeed(workflow) : site.loadHere());
    return site.read('files/out.out').trimEnd().replaceAll('\n', ' ');
  };
  return Object.assign(site, { lines });
}
