import {UmweltError} from './error.js';
import type {Code} from './error.js';
import {Player} from './player.js';
import type {PlayerOptions} from './player.js';
import type * as v1 from './protocol.js';
import type {SocketClass} from './stream.js';

export interface ClientOptions {
  /** By default the global one. Node.js has none before version 22: pass that of `ws`. */
  WebSocket?: SocketClass;
  /** For how long a throttled call waits and tries again. By default two minutes. */
  patienceMs?: number;
}

const PATIENCE_MS = 120_000;
const DEADLINE_MS = 30_000;

/** The calls of a node's web port. Each fails with an UmweltError. */
export class Client implements v1.Game {
  private readonly address: string;

  /** `address` is like "http://127.0.0.1:7704". Nothing connects until the first call. */
  constructor(address: string, private readonly options: ClientOptions = {}) {
    if (!/^https?:\/\/[^/]/.test(address)) {
      throw new UmweltError('INVALID_ARGUMENT', `"${address}" is not an http or https address`);
    }
    this.address = address.replace(/\/+$/, '');
  }

  /** The world's name, playable kinds and verbs. */
  describe(request: v1.DescribeRequest = {}): Promise<v1.DescribeResponse> {
    return this.call('describe', request);
  }

  /** Makes an account with a password, and its first character. */
  register(request: v1.RegisterRequest): Promise<v1.RegisterResponse> {
    return this.call('register', request);
  }

  /** Gives a token for a name and a password. */
  login(request: v1.LoginRequest): Promise<v1.LoginResponse> {
    return this.call('login', request);
  }

  /** Gives a token for a device's secret or a JWT, and makes the account if it is new. */
  signIn(request: v1.SignInRequest): Promise<v1.SignInResponse> {
    return this.call('sign-in', request);
  }

  /** Revokes a token, or all of the account's. */
  signOut(request: v1.SignOutRequest): Promise<v1.SignOutResponse> {
    return this.call('sign-out', request);
  }

  /**
   * Describes the account, after at most one change to its characters, password or logins. Where a
   * change needs the `password`, an account that has none gives one of its logins as `proof`.
   */
  manageAccount(request: v1.ManageAccountRequest): Promise<v1.ManageAccountResponse> {
    return this.call('manage-account', request);
  }

  /** All that the world keeps for the account. */
  exportAccount(request: v1.ExportAccountRequest): Promise<v1.ExportAccountResponse> {
    return this.call('export-account', request);
  }

  /** Deletes the account for good. It needs the `password`, or if there is none, a `proof`. */
  eraseAccount(request: v1.EraseAccountRequest): Promise<v1.EraseAccountResponse> {
    return this.call('erase-account', request);
  }

  /** Plays the token's character. Add listeners at once: no event comes before this returns. */
  play(token: string, options: PlayerOptions = {}): Player {
    const SocketOfChoice: SocketClass | undefined = this.options.WebSocket ?? globalThis.WebSocket;
    if (!SocketOfChoice) {
      throw new UmweltError('FAILED_PRECONDITION',
        'there is no global WebSocket: pass one as new Client(address, {WebSocket})');
    }
    const url = `${this.address.replace('http', 'ws')}/v1/play`;
    return new Player(() => new SocketOfChoice(url, 'umwelt.v1.json'), token, options);
  }

  private async call<Answer>(path: string, request: object): Promise<Answer> {
    const deadline = performance.now() + (this.options.patienceMs ?? PATIENCE_MS);
    for (;;) {
      const [response, body] = await this.post(path, request);
      if (response.ok) return body as Answer;
      const {code = 'UNAVAILABLE', message = `the server answered ${response.status}`} =
        body as {code?: Code, message?: string};
      // With jitter, so that a crowd does not come back all at once.
      const waitMs = Number(response.headers.get('retry-after')) * 1000 * (1 + Math.random() / 2);
      if (code !== 'RESOURCE_EXHAUSTED' || !waitMs || performance.now() + waitMs > deadline) {
        throw new UmweltError(code, message);
      }
      await new Promise((resolve) => setTimeout(resolve, waitMs));
    }
  }

  private async post(path: string, request: object): Promise<[Response, unknown]> {
    const abort = new AbortController();
    const timer = setTimeout(() => abort.abort(), DEADLINE_MS);
    try {
      const response = await fetch(`${this.address}/v1/${path}`, {
        method: 'POST',
        headers: {'content-type': 'application/json'},
        body: JSON.stringify(request),
        signal: abort.signal,
      });
      // A proxy's own error is not JSON.
      return [response, await (response.ok ? response.json() : response.json().catch(() => ({})))];
    } catch {
      throw abort.signal.aborted ?
        new UmweltError('DEADLINE_EXCEEDED', `${this.address} did not answer in time`) :
        new UmweltError('UNAVAILABLE',
          `${this.address} cannot be reached, or does not allow this origin`);
    } finally {
      clearTimeout(timer);
    }
  }
}
