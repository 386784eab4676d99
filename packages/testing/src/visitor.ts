import { once } from 'node:events';
import { Agent, type IncomingHttpHeaders, type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';

export const PASSWORD = 'correct horse battery';

export interface Answer {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly text: string;
  /** Absent unless it is JSON. */
  readonly body: ReturnType<typeof JSON.parse>;
}

/** A client of a server on this machine, which keeps its cookie as a browser does. */
export class Visitor {
  readonly port: number;
  readonly headers: Record<string, string>;
  readonly #agent = new Agent({ keepAlive: true });

  constructor(port: number | string, headers: Record<string, string> = {}) {
    this.port = Number(port);
    this.headers = headers;
  }

  /** @param body text is sent as it is, and anything else as JSON */
  async send(
    method: string,
    path: string,
    body?: unknown,
    more: Record<string, string> = {},
  ): Promise<Answer> {
    const headers = { 'content-type': 'application/json', ...this.headers, ...more };
    const sent = request({
      host: '127.0.0.1',
      port: this.port,
      agent: this.#agent,
      method,
      path,
      headers,
    });
    sent.end(typeof body === 'string' ? body : JSON.stringify(body));
    const [response]: IncomingMessage[] = await once(sent, 'response');
    if (!response) throw new Error('There was no answer.');
    const [cookie] = response.headers['set-cookie']?.[0]?.split(';') ?? [];
    if (cookie) this.headers.cookie = cookie;
    const answer = await text(response);
    const isJson = response.headers['content-type']?.includes('json');
    return {
      status: response.statusCode ?? 0,
      headers: response.headers,
      text: answer,
      body: isJson ? JSON.parse(answer) : undefined,
    };
  }

  post(procedure: string, input?: unknown, headers?: Record<string, string>): Promise<Answer> {
    return this.send('POST', `/api/${procedure}`, input, headers);
  }

  /** What a procedure returns. It fails if that does. */
  async call(procedure: string, input?: unknown): Promise<Answer['body']> {
    const { body } = await this.post(procedure, input);
    if (body.error) throw new Error(body.error.message);
    return body.result.data;
  }

  signIn(name: string, password = PASSWORD): Promise<Answer> {
    return this.send('POST', '/session', { name, password });
  }

  /** As an administrator, adds a user, who signs in. */
  async addUser(name: string, role: string): Promise<Visitor> {
    await this.call('users.add', { name, role, password: PASSWORD });
    const user = new Visitor(this.port);
    await user.signIn(name);
    return user;
  }

  /** The first administrator of a server, from the address that it printed. */
  static async setUp(address: string, name = 'admin'): Promise<Visitor> {
    const { port, searchParams } = new URL(address);
    const first = new Visitor(port);
    await first.send('POST', '/session/first', {
      name,
      password: PASSWORD,
      code: searchParams.get('setup'),
    });
    return first;
  }
}
