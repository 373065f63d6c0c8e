// One WebSocket, from its hello to its end.
import {CODES, UmweltError} from './error.js';
import type {Code} from './error.js';
import type * as v1 from './protocol.js';

/** As much of a WebSocket as is used. A browser's will do, and so will that of the package `ws`. */
export interface Socket {
  readonly bufferedAmount: number;
  addEventListener(type: 'message', listener: (event: {data: unknown}) => void): void;
  addEventListener(type: 'close', listener: (event: {code: number, reason: string}) => void): void;
  addEventListener(type: 'open' | 'error', listener: () => void): void;
  send(message: string): void;
  close(): void;
}

export type SocketClass = new (url: string, protocol: string) => Socket;

const SILENT_HEARTBEATS = 3;
// Until the welcome gives the real interval.
const ASSUMED_HEARTBEAT_MS = 4000;
const MAX_BUFFERED_BYTES = 65536;
// The server closes a WebSocket with this plus the gRPC status.
const FIRST_STATUS_CODE = 4000;

/** After any other reason, a client resumes. */
const FINAL: {[Reason in v1.CloseReason]?: Code} = {
  CLOSE_REASON_REPLACED: 'ABORTED',
  CLOSE_REASON_KICKED: 'PERMISSION_DENIED',
  CLOSE_REASON_UNAUTHENTICATED: 'UNAUTHENTICATED',
  CLOSE_REASON_BAD_REQUEST: 'INVALID_ARGUMENT',
  CLOSE_REASON_TOO_LARGE: 'INVALID_ARGUMENT',
};

export class Stream {
  /** Why it ended. The code is UNAVAILABLE if it is worth resuming. */
  readonly ended: Promise<UmweltError>;
  helloSent = false;
  /** By `performance.now()`. */
  welcomedAt?: number;
  private open = true;
  private finishing = false;
  private written: {acknowledge?: string, at: number} = {at: 0};
  private heartbeatMs = ASSUMED_HEARTBEAT_MS;
  private silence?: ReturnType<typeof setTimeout>;
  private settle!: (cause: UmweltError) => void;

  constructor(private readonly socket: Socket, hello: v1.PlayRequest,
    private readonly onFrame: (frame: v1.PlayResponse) => void) {
    this.ended = new Promise((resolve) => {
      this.settle = resolve;
    });
    socket.addEventListener('open', () => {
      this.helloSent = true;
      this.write(hello);
    });
    socket.addEventListener('message', ({data}) => this.receive(String(data)));
    const broken = () => this.helloSent ? 'the connection broke' : 'the server cannot be reached';
    socket.addEventListener('error', () => this.end('UNAVAILABLE', broken()));
    socket.addEventListener('close', ({code, reason}) => {
      const status = CODES[code - FIRST_STATUS_CODE];
      this.end(Object.values(FINAL).includes(status) ? status : 'UNAVAILABLE', reason || broken());
    });
    this.expectFrame();
  }

  get writable(): boolean {
    return this.open && !this.finishing && this.welcomedAt !== undefined &&
      this.socket.bufferedAmount < MAX_BUFFERED_BYTES;
  }

  write(request: v1.PlayRequest): void {
    this.socket.send(JSON.stringify(request));
    this.written = {acknowledge: request.acknowledge, at: performance.now()};
  }

  /** Unless it is `urgent`, waits a heartbeat for a request that the id could ride on. */
  acknowledge(acknowledge: string, urgent: boolean): void {
    const due = urgent || performance.now() - this.written.at >= this.heartbeatMs;
    if (due && acknowledge !== this.written.acknowledge) this.write({acknowledge});
  }

  /** Says that nothing more will be sent. The server then closes the stream. */
  finish(): void {
    this.finishing = true;
    this.socket.send('');
  }

  end(code: Code, message: string): void {
    if (!this.open) return;
    this.open = false;
    clearTimeout(this.silence);
    this.socket.close();
    this.settle(new UmweltError(code, message));
  }

  private receive(json: string): void {
    if (!this.open) return;
    let frame: v1.PlayResponse;
    try {
      frame = {...JSON.parse(json)};
    } catch {
      this.end('UNAVAILABLE', 'the server sent a frame that is not JSON');
      return;
    }
    if (frame.welcome) {
      this.welcomedAt = performance.now();
      this.heartbeatMs = frame.welcome.heartbeatMs || this.heartbeatMs;
    }
    this.finishing ||= frame.closed !== undefined;
    this.onFrame(frame);
    // Afterwards, so that a slow listener is not taken for a silent server.
    this.expectFrame();
    if (frame.closed) {
      const {reason = 'CLOSE_REASON_UNSPECIFIED', message = 'the server ended it'} = frame.closed;
      this.end(FINAL[reason] ?? 'UNAVAILABLE', message);
    }
  }

  private expectFrame(): void {
    clearTimeout(this.silence);
    if (!this.open) return;
    this.silence = setTimeout(() => this.end('UNAVAILABLE', 'the server has gone silent'),
      SILENT_HEARTBEATS * this.heartbeatMs);
  }
}
