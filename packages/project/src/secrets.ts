import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import writeAtomically from 'write-file-atomic';
import type { Project } from './project.ts';

const CIPHER = 'aes-256-gcm';
const KEY_FILE = 'secret.key';
const [NONCE_BYTES, TAG_BYTES] = [12, 16];

/**
 * Passwords, encrypted in the private folder. Each is sealed to the address that it was given for,
 * so that editing a connection, or pulling an edited one, cannot send it to another server.
 */
export class Secrets {
  readonly #project: Project;

  constructor(project: Project) {
    this.#project = project;
  }

  put(name: string, address: string, password: string): void {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.#project.privateKey(KEY_FILE), nonce).setAAD(
      Buffer.from(address),
    );
    const sealed = Buffer.concat([cipher.update(password, 'utf8'), cipher.final()]);
    writeAtomically.sync(this.#pathOf(name), Buffer.concat([nonce, cipher.getAuthTag(), sealed]), {
      mode: 0o600,
    });
  }

  /** Undefined if none was saved for this address. */
  get(name: string, address: string): string | undefined {
    const path = this.#pathOf(name);
    if (!existsSync(path)) return undefined;
    const bytes = readFileSync(path);
    try {
      const decipher = createDecipheriv(
        CIPHER,
        this.#project.privateKey(KEY_FILE),
        bytes.subarray(0, NONCE_BYTES),
      );
      decipher
        .setAAD(Buffer.from(address))
        .setAuthTag(bytes.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
      return Buffer.concat([
        decipher.update(bytes.subarray(NONCE_BYTES + TAG_BYTES)),
        decipher.final(),
      ]).toString();
    } catch {
      return undefined;
    }
  }

  remove(name: string): void {
    rmSync(this.#pathOf(name), { force: true });
  }

  #pathOf(name: string): string {
    return this.#project.privatePath('secrets', `${encodeURIComponent(name)}.bin`);
  }
}
