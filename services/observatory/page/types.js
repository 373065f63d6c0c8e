// The JSON of observatory.proto and of what it imports, as far as the page reads it. A 64-bit
// number comes as a string, and "0" is no id.

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {{name: string, text?: string, number?: number, integer?: string}} Property
 * @typedef {Record<'angry' | 'scared' | 'tender' | 'excited' | 'happy' | 'sad', number>} Emotions
 */

/**
 * @typedef {{direction: string, to: string}} Exit
 * @typedef {{key: string, name: string, region: string, exits: Exit[]}} Place
 * @typedef {{key: string, name: string}} Region
 * @typedef {{phrase: string, creature: boolean, perceives: boolean}} Kind
 * @typedef {{name: string, revision: number, start: string, regions: Region[], places: Place[],
 *   kinds: Record<string, Kind>}} Chart
 */

/**
 * @typedef {{name: string, ready: boolean, problem: string, players: number}} NodeStatus
 * @typedef {{name: string, node: string, places: number, pinned: boolean}} ShardStatus
 * @typedef {{world: string, revision: number, nodes: NodeStatus[], shards: ShardStatus[]}} Status
 * @typedef {Record<string, number>} Counts
 * @typedef {{name: string, epoch: number, messages: number, timeMs: string, creatures: Counts,
 *   players: Counts, kinds: Counts, services: Counts, instances: Counts}} ShardCensus
 * @typedef {{shards: ShardCensus[], status: Status, timeMs: string, node: string,
 *   messages: number}} Census
 * @typedef {{id: string, kind: string, name: string, place: string, player: boolean}} Match
 */

/**
 * @typedef {{id: string, holder: string, kind: string, name: string, handle: string,
 *   position?: Point, closure: string, player: boolean, parked: boolean, amount: string,
 *   properties: Property[], facing: number}} Entity
 * @typedef {{place: string, entities: Entity[], mind?: Mind}} Inspection
 * @typedef {{direction: string, position: Point, area?: {corners: Point[]}}} Way
 * @typedef {{name: string, description: string, extent: Point, exits: Way[]}} Surroundings
 * @typedef {{handle: string, name: string, self: boolean, creature: boolean, facing: number,
 *   impressions: {medium: string}[], through?: {direction: string}}} Thing
 * @typedef {{thing: Thing, phrase: string, kind: string, position?: Point}} Perceived
 * @typedef {{name: string, shown: string, threshold: number, read: string}} Reading
 * @typedef {{source: string, sourceId: string, medium: string, verb: string, sense: string,
 *   intensity: number, distance: number, falloff: number, walls: number, power: number,
 *   dazzle: number, lens: number, focus: number, reception: number, perceived: boolean,
 *   verdict: string, attributes: Reading[], obstacle: string, field: number}} Explanation
 * @typedef {{surroundings: Surroundings, things: Perceived[],
 *   explanations: Explanation[], cells: number[], arc: number}} Perception
 * @typedef {{key: string, speed: number, light: number}} Terrain
 * @typedef {{stamp: string, cell: number, columns: number, rows: number, terrains: Terrain[],
 *   cells: string}} Ground
 * @typedef {{x: number[], y: number[], observers: string[]}} Crowd
 * @typedef {{surroundings: Surroundings, truth: Inspection, perception?: Perception,
 *   ground?: Ground, crowd?: Crowd}} Comparison
 */

/**
 * @typedef {{title: string, weight: number, command: string, won: boolean}} Proposal
 * @typedef {{alive: boolean, proposals: Proposal[], memories: Property[]}} Hemisphere
 * @typedef {{loop: string, secondsAgo: number, filters: {filter: string, removed: string[]}[],
 *   goal: string}} Choice
 * @typedef {{identity: string, kind: string, name: string,
 *   stance: {feeling?: Emotions, attitude: number, intimacy: number}}} Relationship
 * @typedef {{information: Information, trust: number, teller: string, tellerName: string,
 *   innate: boolean, retellings: number, rumour: string}} Belief
 * @typedef {{ageSeconds: number, left: Hemisphere, right: Hemisphere, choices: Choice[],
 *   mood: Emotions, relationships: Relationship[], beliefs: Belief[], home: string}} Mind
 * @typedef {{id: string, timeMs: string, place: string, subject: string, subjectName: string,
 *   text: string, causes: string[]}} ChronicleEntry
 * @typedef {{latest: string[], entries: ChronicleEntry[]}} Why
 */

/**
 * @typedef {Property & {type: string}} Information
 * @typedef {{timeMs: string, place: string, speaker: string, speakerName: string,
 *   listener: string, listenerName: string, overheard: boolean, purpose: string,
 *   meant: Information, said: Information, understood?: Information, causes: string[],
 *   clarity: number, emotion?: Emotions, trust: number, rumour: string,
 *   retellings: number}} Trace
 * @typedef {{heard: {traces: Trace[], dropped: number}, cursor: string}} Hearsay
 */

/**
 * One of the page's four views. The visible one gets `fetch` and then `render` each second.
 * @typedef {{open: (args: string[]) => void, fetch?: () => Promise<void>,
 *   render: () => void}} View
 */

export {};
