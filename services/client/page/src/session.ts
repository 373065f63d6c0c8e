// Who is playing in this browser. To play as somebody else, the page changes this and reloads.
import type {Client, Player} from 'umwelt-client';

interface Saved {
  token?: string;
  character?: string;
  /** A guest's only way in, so it is kept until the account has a password or is deleted. */
  device?: string;
  /** The token is a guest's, which the device can renew. */
  guest: boolean;
}

const KEY = 'umwelt.session';

export class Session {
  private saved: Saved = {guest: true, ...JSON.parse(localStorage.getItem(KEY) ?? '{}')};

  constructor(readonly client: Client) {}

  get token(): string {
    return this.saved.token ?? '';
  }

  get guest(): boolean {
    return this.saved.guest;
  }

  get character(): string | undefined {
    return this.saved.character;
  }

  get hasDevice(): boolean {
    return this.saved.device !== undefined;
  }

  play(): Player {
    const login = this.guest ? () => this.signInAsGuest() : undefined;
    return this.client.play(this.token, {text: true, character: this.character, login});
  }

  change(changes: Partial<Saved>): void {
    this.saved = {...this.saved, ...changes};
    localStorage.setItem(KEY, JSON.stringify(this.saved));
  }

  restart(changes: Partial<Saved> = {}): void {
    this.change(changes);
    location.reload();
  }

  private async signInAsGuest(): Promise<{token?: string}> {
    const device = this.saved.device ?? [...crypto.getRandomValues(new Uint8Array(16))]
      .map((byte) => byte.toString(16).padStart(2, '0')).join('');
    // Before the call, whose answer may be lost.
    this.change({device});
    const {token} = await this.client.signIn({credential: {device}});
    this.change({token});
    return {token};
  }
}
