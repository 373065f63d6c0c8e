import type {Player, v1} from 'umwelt-client';
import {messageOf} from './dom.js';
import type {Log} from './ui/log.js';

// From farther than this, a refusal may be only because of the distance.
const NEAR_METRES = 1.6;

/** How the page's controls give commands. */
export class Game {
  /** An order to give again, once the character has reached its thing. */
  private errand?: {order: v1.Order, handle: string};

  constructor(readonly player: Player, public world: v1.DescribeResponse,
    private readonly log: Log) {
    player.on('percept', ({event, view}) => {
      const {errand} = this;
      if (view?.arrived) this.errand = undefined;
      if (errand && event?.verb === 'reach' && event.subject?.self &&
          event.object?.handle === errand.handle) {
        this.send(errand.order);
      }
    });
  }

  hasVerb(name: string): boolean {
    return this.world.verbs?.some((verb) => verb.name === name) ?? false;
  }

  /** In metres. Infinite if the thing's position is not known. */
  distanceTo(handle = ''): number {
    const here = this.player.position(this.player.scene.character?.handle ?? '');
    const there = this.player.position(handle);
    return here && there ? Math.hypot(here.x - there.x, here.y - there.y) : Infinity;
  }

  /** Logs what the result has to say, unless `quiet` holds for it. */
  async send(command: string | v1.Order,
    quiet?: (result: v1.Result) => boolean): Promise<v1.Result | undefined> {
    this.errand = undefined;
    try {
      const result = await this.player.send(command);
      if (!quiet?.(result)) this.log.add(result.message, isOk(result) ? 'plain' : 'refusal');
      return result;
    } catch (error) {
      this.log.add(messageOf(error), 'refusal');
      return undefined;
    }
  }

  /** If it is refused from afar, walks up to the thing, and gives the order again. */
  async sendFromNear(order: v1.Order, handle: string, pace: string): Promise<void> {
    const goal = this.player.scene.outermost(handle)?.handle ?? handle;
    const far = this.distanceTo(goal) > NEAR_METRES && this.distanceTo(goal) < Infinity;
    const worthWalking = ({outcome}: v1.Result) =>
      far && (outcome === 'OUTCOME_OUT_OF_REACH' || outcome === 'OUTCOME_REFUSED');
    const result = await this.send(order, worthWalking);
    if (!result || !worthWalking(result)) return;
    this.send({verb: pace, object: {handle: goal}});
    this.errand = {order, handle: goal};
  }
}

export function isOk({outcome}: v1.Result): boolean {
  return outcome === 'OUTCOME_OK';
}
