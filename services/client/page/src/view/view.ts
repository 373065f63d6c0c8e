// The top-down view. It draws frames only while something changes.
import type {Player, v1} from 'umwelt-client';
import {penOf} from '../art/canvas.js';
import type {Pen} from '../art/canvas.js';
import {OBJECTS} from '../art/objects.js';
import type {Pictures} from '../art/pictures.js';
import {spriteOf, stamp} from '../art/sprites.js';
import {level} from '../words.js';
import {Camera} from './camera.js';
import {FigurePainter} from './figure_painter.js';
import {Figures} from './figures.js';
import type {Figure} from './figures.js';
import {DARKNESS, groundFloor, spotOf} from './floor.js';
import type {Floor, Spot} from './floor.js';
import {FloorPainter} from './floor_painter.js';
import {Labels} from './labels.js';
import type {Sign} from './labels.js';
import {Lighting} from './lighting.js';
import {Ripples} from './ripples.js';
import {roomFloor} from './room.js';
import {Speech} from './speech.js';

// A motion may begin a little after the percept that tells of it.
const LINGER_MS = 250;
const MAX_GAZES = 16;
const SIGN_POINTS = {x: 36, y: 20};

export class View {
  readonly camera = new Camera();
  private readonly pen: Pen;
  private readonly figures = new Figures();
  private readonly floorPainter: FloorPainter;
  private readonly lighting = new Lighting();
  private readonly ripples = new Ripples();
  private readonly speech = new Speech();
  private floor: Floor = DARKNESS;
  private marked?: string;
  /** Undefined while no frame is due. */
  private lastFrameMs?: number;
  private awakeUntilMs = 0;

  constructor(readonly canvas: HTMLCanvasElement, private readonly player: Player,
    private readonly pictures: Pictures) {
    this.pen = penOf(canvas, false);
    this.floorPainter = new FloorPainter(pictures);
    player.on('percept', (percept) => this.perceive(percept));
    pictures.addEventListener('load', () => this.wake());
    new ResizeObserver(() => this.wake()).observe(canvas);
  }

  wake(): void {
    this.awakeUntilMs = performance.now() + LINGER_MS;
    if (this.lastFrameMs !== undefined) return;
    this.lastFrameMs = performance.now();
    requestAnimationFrame(() => this.frame());
  }

  zoomBy(factor: number): void {
    this.camera.zoomBy(factor);
    this.wake();
  }

  /** Puts a ring round a thing, and names it. */
  mark(handle?: string): void {
    if (handle !== this.marked) this.wake();
    this.marked = handle;
  }

  thingAt(point: Spot): v1.Thing | undefined {
    const {x, y} = this.camera.fromPoints(point);
    // Room for a finger.
    const slack = 8 * this.camera.pixelsPerPoint / this.camera.pixelsPerMetre;
    const miss = ({foot, height}: Figure) => Math.hypot(x - foot.x, y - foot.y + height / 2);
    return this.figures.all.filter(({present, foot, width, height}) => present &&
      Math.abs(x - foot.x) < width / 2 + slack && y < foot.y + slack && y > foot.y - height - slack)
      .sort((a, b) => miss(a) - miss(b))[0]?.thing;
  }

  exitAt(point: Spot): v1.Way | undefined {
    return this.signs().find(({at}) => {
      const {x, y} = this.camera.toPoints(at);
      return Math.abs(x - point.x) < SIGN_POINTS.x && Math.abs(y - point.y) < SIGN_POINTS.y;
    })?.way;
  }

  /** Where a thing is on the screen. */
  pointOf(handle?: string): Spot | undefined {
    const figure = this.figures.get(handle);
    return figure && this.camera.toPoints({x: figure.foot.x + figure.width / 2,
      y: figure.foot.y - figure.height});
  }

  private perceive({view, surroundings, ground, event}: v1.Percept): void {
    const {scene} = this.player;
    if (view?.arrived) {
      this.figures.clear();
      this.speech.clear();
      this.ripples.all = [];
      this.camera.cut();
    }
    if (view?.first || surroundings || ground?.cell) {
      this.floor = scene.ground.cell ? groundFloor(scene.ground) :
        scene.place.extent ? roomFloor(scene.place) : DARKNESS;
    }
    if (view || ground) this.lighting.invalidate();
    if (ground) this.floorPainter.invalidate(ground);
    if (event && !event.recalled) {
      if (event.words && event.verb !== 'occur') this.speech.add(event);
      // The ear is vague, so a sound is put where its maker is, if that is perceived.
      const at = this.player.position(event.subject?.handle ?? '') ?? event.position;
      if (at && event.impression?.medium === 'sound') {
        this.ripples.add(spotOf(at), level(event.impression), event.impression.what ?? '');
      }
    }
    this.wake();
  }

  private frame(): void {
    const now = performance.now();
    const elapsedMs = now - (this.lastFrameMs ?? now);
    this.lastFrameMs = undefined;
    const {scene} = this.player;
    if (!scene.complete) return;
    const moving = this.figures.update(scene, this.floor, this.player.now(), elapsedMs);
    const eye = this.figures.get(scene.character?.handle)?.at ?? {x: 0, y: 0};
    const gliding = this.camera.follow(eye, this.floor, this.canvas, elapsedMs);
    const rippling = this.ripples.update(elapsedMs);
    const unfinished = this.draw(eye);
    if (!moving && !gliding && !rippling && !unfinished && now > this.awakeUntilMs) return;
    this.lastFrameMs = now;
    requestAnimationFrame(() => this.frame());
  }

  /** Returns whether another frame would show more. */
  private draw(eye: Spot): boolean {
    const {pen, camera, canvas, floor} = this;
    const {width, height} = camera;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
    const {left, right, top, bottom} = camera.bounds(6);
    const figures = this.figures.all.filter(
      ({at: {x, y}}) => x > left && x < right && y > top && y < bottom);
    const marked = this.figures.get(this.marked);
    const painter = new FigurePainter(pen, this.pictures, camera.pixelsPerMetre);
    const signs = this.signs();

    const unfinished = this.floorPainter.draw(pen, camera, floor);
    camera.aim(pen);
    for (const {way, at} of signs) {
      if (way.direction !== 'up' && way.direction !== 'down') continue;
      stamp(pen, spriteOf({key: 'stairs', shape: OBJECTS.stairs}, camera.pixelsPerMetre),
        at.x, at.y - 0.1);
    }
    for (const figure of figures) painter.body(figure, figure === marked);
    this.lighting.draw(pen, camera, floor, this.player.scene, figures);

    camera.aim(pen);
    const watchers = floor.room ? [] :
      figures.filter(({thing, seen}) => seen && thing.speed && !thing.self && !thing.through);
    if (watchers.length <= MAX_GAZES) for (const figure of watchers) painter.gaze(figure, floor);
    for (const figure of figures) painter.afterLight(figure);
    this.ripples.draw(pen, figures);

    const labels = new Labels(pen, camera);
    for (const sign of signs) labels.sign(sign);
    for (const ripple of this.ripples.all) labels.caption(ripple);
    labels.names(figures, eye, marked);
    this.speech.place(camera, this.figures);
    return unfinished;
  }

  /** An exit's sign stands in its doorway, or else before its door. */
  private signs(): Sign[] {
    return (this.player.scene.place.exits ?? []).flatMap((way) => {
      if (!way.position) return [];
      const at = spotOf(way.position);
      return [{way, at: way.door && this.floor.room ? at : this.floor.doorway(at)}];
    });
  }
}
