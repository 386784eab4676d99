/** The environment of this tab. It never changes while the page is loaded, so nothing that was fetched can be another's. */
export class TabEnvironment {
  readonly #key: string;
  #name: string | undefined;

  /** @param given by the address */
  constructor(project: string, given: string | undefined) {
    this.#key = `environment ${project}`;
    this.pin(given ?? sessionStorage.getItem(this.#key) ?? undefined);
  }

  /** Absent until the server has said which it serves. */
  get name(): string | undefined {
    return this.#name;
  }

  /** The tab stays there, even if the server is started again in another. */
  pin(name: string | undefined): void {
    this.#name ??= name;
    if (this.#name !== undefined) sessionStorage.setItem(this.#key, this.#name);
  }

  /** Loads the page again in an environment, or else in the served one. A run belongs to the one that is left. */
  reopenIn(name?: string): void {
    const address = new URL(location.href);
    address.pathname = address.pathname.replace(/^\/runs\/.*/, '/runs');
    if (name === undefined) sessionStorage.removeItem(this.#key);
    else address.searchParams.set('env', name);
    location.replace(address);
  }
}
