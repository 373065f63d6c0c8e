// The cluster's nodes, the shards that each runs, and the latest moves.

import {byId, fill, h, hrefTo} from '../dom.js';
import {integerText, plural, timeOfDay} from '../format.js';
import {css} from '../palette.js';
import {sum} from '../world.js';

/** @typedef {import('../world.js').World} World */

/**
 * @param {World} world
 * @param {import('../types.js').NodeStatus} node With no name, the shards that no node runs.
 */
function cardOf(world, {name, problem, players}) {
  const all = [...world.shards.values()];
  const shards = all.filter(({node}) => node === name);
  if (!name && shards.length === 0) return undefined;
  const load = sum(shards.map((shard) => shard.load));
  const share = load / Math.max(sum(all.map((shard) => shard.load)), 1);
  return h('article.node', {'data-key': name, '--colour': css(world.colourOf(name))},
      h('h3', {}, world.badgeOf(name),
          name === world.servedBy && world.nodes.length > 1 && h('small', {}, 'serves this page')),
      problem !== '' && h('p.alarm', {}, problem),
      name !== '' && [
        h('div.bar', {'--share': share}),
        h('p', {}, `${plural(shards.length, 'shard')} · ${plural(players, 'stream')} · `,
            `${integerText(load)} messages/s`),
      ],
      h('div.chips', {}, shards.map((shard) => h('a.chip', {
        href: hrefTo('map', '', shard.key),
        title: `${shard.name}: ${integerText(shard.load)} messages/s` +
            (shard.pinned ? ', pinned' : ''),
      }, shard.key))));
}

/**
 * What is on no map.
 * @param {World} world
 */
function hostedCardOf({services, instances, waitingMessages}) {
  if (services.size + instances.size + waitingMessages === 0) return undefined;
  /**
   * @param {Map<string, number>} counts
   * @param {string} noun
   */
  const linesOf = (counts, noun) =>
    [...counts].map(([name, count]) => h('p', {}, `${name}: ${plural(count, noun)}`));
  return h('article.node', {'data-key': '#hosted'},
      h('h3', {}, 'Beyond the map'),
      linesOf(services, 'service'),
      linesOf(instances, 'instance'),
      h('p', {}, `${plural(waitingMessages, 'durable message')} waiting`));
}

/** @param {World} world */
export function renderNodes(world) {
  if (world.timeMs === 0) return;
  const nobody = {name: '', ready: false, problem: '', players: 0};
  fill(byId('nodes'),
      [...[...world.nodes, nobody].map((node) => cardOf(world, node)), hostedCardOf(world)]);
  fill(byId('moves'), world.moves.map(({shard, from, to, timeMs}) => h('li', {},
      h('a', {href: hrefTo('map', '', shard)}, shard), ' moved from ',
      world.badgeOf(from), ' to ', world.badgeOf(to),
      h('time', {}, timeOfDay(timeMs)))));
}
