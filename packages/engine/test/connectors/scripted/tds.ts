import { once } from 'node:events';
import { createServer } from 'node:net';
import { onTestFinished } from 'vitest';

// Just enough of SQL Server's protocol, as [MS-TDS] describes it, for the real driver to talk to.

const MESSAGE = { batch: 1, reply: 4, bulk: 7, login: 16, greeting: 18 };
const TOKEN = { columns: 0x81, error: 0xaa, welcome: 0xad, row: 0xd1, done: 0xfd };
const HEADER = 8;
const PACKET = 4096;
const NULL_LENGTH = 0xffff;
const LONGEST = word(8000);

function word(value) {
  return [value & 0xff, value >> 8];
}

const wide = (text) => [...Buffer.from(text, 'utf16le')];
const sized = (bytes) => [...word(bytes.length), ...bytes];
const zeros = (count) => Array(count).fill(0);
const done = (status = 0) => [TOKEN.done, ...word(status), ...zeros(10)];

/** A value that is sent as it stands, in a type that has its length first. */
export function typed(info, hex) {
  const bytes = [...Buffer.from(hex, 'hex')];
  return { type: { info, of: () => [bytes.length, ...bytes] } };
}

const TYPES = {
  string: { info: [0xe7, ...LONGEST, 9, 4, 0xd0, 0, 0x34], of: (text) => sized(wide(text)) },
  object: { info: [0xa5, ...LONGEST], of: (bytes) => sized([...bytes]) },
  number: {
    info: [0x6d, 8],
    of: (value) => [8, ...new Uint8Array(Float64Array.of(value).buffer)],
    none: [0],
  },
};

function result(rows) {
  if (rows.length === 0) return done();
  const samples = rows[0].map((_, at) => rows.find((row) => row[at])?.[at] ?? '');
  const types = samples.map((sample) => sample.type ?? TYPES[typeof sample]);
  const cell = (value, type) => {
    if (value === null) return type.none ?? word(NULL_LENGTH);
    return type.of(type === TYPES.string ? String(value) : value);
  };
  return [
    ...[TOKEN.columns, ...word(types.length)],
    ...types.flatMap(({ info }) => [...zeros(4), ...word(1), ...info, 0]),
    ...rows.flatMap((row) => [TOKEN.row, ...row.flatMap((one, at) => cell(one, types[at]))]),
    ...done(),
  ];
}

function failure({ number, message }) {
  const text = [...word(message.length), ...wide(message)];
  return [TOKEN.error, ...sized([...word(number), 0, 0, 1, 16, ...text, ...zeros(6)])];
}

/** The rows of a bulk load of a whole number and some long texts. */
function bulkRows(data) {
  let at = 1;
  const take = (count) => {
    at += count;
    return data.subarray(at - count, at);
  };
  const width = take(2).readUInt16LE();
  for (let column = 0; column < width; column++) {
    take(column === 0 ? 8 : 14);
    take(take(1)[0] * 2);
  }
  const text = () => {
    if (take(8).readBigInt64LE() === -1n) return null;
    const chunks = [];
    for (let size = take(4).readUInt32LE(); size > 0; size = take(4).readUInt32LE())
      chunks.push(take(size));
    return Buffer.concat(chunks).toString('utf16le');
  };
  const rows = [];
  while (take(1)[0] === TOKEN.row)
    rows.push([take(5).readInt32LE(1), ...Array.from({ length: width - 1 }, text)]);
  return rows;
}

function replyTo(type, data, script) {
  // The one option says that it does not encrypt.
  if (type === MESSAGE.greeting) return [1, 0, 6, 0, 1, 0xff, 2];
  if (type === MESSAGE.login) {
    const welcome = [TOKEN.welcome, ...sized([1, 0x74, 0, 0, 4, ...zeros(5)]), ...done()];
    return script.refusals ? [...script.refusals.flatMap(failure), ...done(2)] : welcome;
  }
  if (type === MESSAGE.bulk) {
    const rows = bulkRows(data);
    script.loaded = rows.length;
    script.note(rows.map((row) => `-- ${JSON.stringify(row)}`).join('\n'));
    return done();
  }
  const sql = data.subarray(data.readUInt32LE()).toString('utf16le');
  const answer = script.answer(sql);
  if (answer === 'hang up') return undefined;
  return answer instanceof Error ? [...failure(answer), ...done(2)] : result(answer);
}

function send(socket, reply) {
  for (let from = 0; from < reply.length; from += PACKET) {
    const body = reply.slice(from, from + PACKET);
    const isLast = Number(from + PACKET >= reply.length);
    const length = word(body.length + HEADER).reverse();
    socket.write(Buffer.from([MESSAGE.reply, isLast, ...length, ...zeros(4), ...body]));
  }
}

/** Returns the port, on loopback. */
export async function serveTds(script) {
  const server = createServer({ noDelay: true }, (socket) => {
    let [pending, parts] = [Buffer.alloc(0), []];
    socket.on('error', () => {});
    socket.on('data', (chunk) => {
      pending = Buffer.concat([pending, chunk]);
      while (pending.length >= HEADER && pending.length >= pending.readUInt16BE(2)) {
        const [type, status, length] = [pending[0], pending[1], pending.readUInt16BE(2)];
        parts.push(pending.subarray(HEADER, length));
        pending = pending.subarray(length);
        if ((status & 1) === 0) continue;
        const reply = replyTo(type, Buffer.concat(parts.splice(0)), script);
        if (reply) send(socket, reply);
        else socket.end();
      }
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return server.address().port;
}
