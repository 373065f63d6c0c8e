// Who is playing in this browser. To play as somebody else, the page changes this and reloads.
import type {Client, Player, v1} from 'umwelt-client';

interface Saved {
  token?: string;
  character?: string;
  /** The token is a guest's, which the device can renew. */
  guest: boolean;
}

const SESSION_KEY = 'umwelt.session';
// A guest's only way in. It has a key of its own, so that no other change can write over it.
const DEVICE_KEY = 'umwelt.device';

function stored(): Saved {
  return {guest: true, ...JSON.parse(localStorage.getItem(SESSION_KEY) ?? '{}')};
}

function newSecret(): string {
  return [...crypto.getRandomValues(new Uint8Array(16))]
    .map((byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** Tabs share the storage, but each goes on with the account that it is showing. */
export class Session {
  private saved = stored();
  private device = localStorage.getItem(DEVICE_KEY);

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
    return localStorage.getItem(DEVICE_KEY) !== null;
  }

  /** What a guest gives in place of a password. */
  get proof(): v1.Credential | undefined {
    return this.device ? {device: this.device} : undefined;
  }

  play(): Player {
    const login = this.guest ? () => this.signInAsGuest() : undefined;
    return this.client.play(this.token, {text: true, character: this.character, login});
  }

  restart(changes: Partial<Saved> = {}): void {
    this.change(changes);
    location.reload();
  }

  /** For when the player has given this tab's account a password, or has deleted it. */
  forgetGuest(): void {
    if (!this.guest) return;
    if (localStorage.getItem(DEVICE_KEY) === this.device) localStorage.removeItem(DEVICE_KEY);
    this.change({token: this.token, guest: false});
  }

  private change(changes: Partial<Saved>): void {
    this.saved = {...this.saved, ...changes};
    localStorage.setItem(SESSION_KEY, JSON.stringify({...stored(), ...changes}));
  }

  private async signInAsGuest(): Promise<{token?: string}> {
    const device = localStorage.getItem(DEVICE_KEY) ?? newSecret();
    // Before the call, whose answer may be lost.
    localStorage.setItem(DEVICE_KEY, device);
    const {token} = await this.client.signIn({credential: {device}});
    // Two tabs that open together may each make a secret. Both play the one that was kept.
    if (localStorage.getItem(DEVICE_KEY) !== device) return this.signInAsGuest();
    this.device = device;
    this.change({token, guest: true});
    return {token};
  }
}
