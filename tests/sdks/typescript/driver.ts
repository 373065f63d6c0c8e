// Does with the installed package what each line of JSON asks, for the harness in tests/sdks.
import {createInterface} from 'node:readline';
import {Client, Handle, Scene, UmweltError, fromData, toData} from 'umwelt-client';
import type {Plain, Player, v1} from 'umwelt-client';
import WebSocket from 'ws';

interface Step {
  op: string;
  method: string;
  request: object;
  token?: string;
  character?: string;
  login?: v1.LoginRequest;
  text?: string;
  order?: v1.Order;
  data?: Plain;
  heading: number;
  pace: number;
  at?: number;
  percept: v1.Percept;
  steer: v1.Steer;
}

const client = new Client(process.argv[2], {WebSocket});
let player: Player | undefined;
let bare = new Scene();

function print(line: object): void {
  console.log(JSON.stringify(line, (_, value: unknown) => {
    if (value instanceof Handle) return {$handle: value.id};
    if (typeof value === 'bigint') return `bigint:${value}`;
    if (!(value instanceof Map)) return value;
    return Object.fromEntries(
      [...value].map(([key, item]) => [typeof key === 'number' ? `#${key}` : key, item]));
  }).replace(/"bigint:(-?\d+)"/g, '$1'));
}

function revive(_: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if ('$handle' in value) return new Handle((value as {$handle: string}).$handle);
  const entries = Object.entries(value);
  if (!entries.some(([key]) => key.startsWith('#'))) return value;
  return new Map(
    entries.map(([key, item]) => [key.startsWith('#') ? Number(key.slice(1)) : key, item]));
}

function playing(): Player {
  if (!player) throw new Error('there has been no "play"');
  return player;
}

function spot(scene: Scene, handle: string, at: number): number[] | undefined {
  const position = scene.position(handle, at);
  return position && [position.x, position.y];
}

const operations: Record<string, (step: Step) => object | void> = {
  call({method, request}: Step): Promise<object> {
    return client[method[0].toLowerCase() + method.slice(1) as keyof v1.Game](request);
  },
  play({token = '', character, login}: Step): void {
    player?.close();
    player = client.play(token,
      {text: true, character, login: login && (() => client.login(login))});
    player.on('welcome', () => print({event: 'welcome'}));
    player.on('interrupted', () => print({event: 'interrupted'}));
    player.on('percept',
      (percept) => print({event: 'percept', percept, data: fromData(percept.note?.data)}));
    player.on('ended', (error) => print({event: 'ended', code: error?.code ?? 'OK'}));
  },
  send({text, order, data}: Step): void {
    playing().send(text ?? (data === undefined ? {...order} : {...order, data: toData(data)})).then(
      (result) => print({event: 'result', result, data: fromData(result.data)}), () => undefined);
  },
  steer({heading, pace}: Step): object {
    const {scene} = playing();
    playing().steer(heading, pace);
    return {position: spot(scene, scene.character?.handle ?? '', playing().now() + 200)};
  },
  leave(): void {
    playing().leave().catch(() => undefined);
  },
  scene({at = player?.now() ?? 0}: Step): object {
    const scene = player?.scene ?? bare;
    const {place, known, things, character} = scene;
    const positions = new Map([...things.keys()].map((each) => [each, spot(scene, each, at)]));
    return {place, known, things, positions, self: character?.handle ?? null};
  },
  apply({percept, at = 0}: Step): void {
    bare.apply(percept, at);
  },
  predict({steer, at = 0}: Step): void {
    bare.predict(steer, at);
  },
  release(): void {
    bare.release();
  },
  reset(): void {
    bare = new Scene();
  },
};

async function main(): Promise<void> {
  for await (const line of createInterface({input: process.stdin})) {
    const step: Step = JSON.parse(line, revive);
    try {
      // Only a call waits, so any other reply is printed before the events that follow from it.
      const reply = operations[step.op](step);
      print({reply: (reply instanceof Promise ? await reply : reply) ?? {}});
    } catch (error) {
      if (!(error instanceof UmweltError)) throw error;
      print({error: error.code, message: error.message});
    }
  }
  player?.close();
}

main();
