// Cells as pictures, with a pixel for each.

import {mix} from '../palette.js';

/**
 * @typedef {import('../types.js').Ground} Ground
 * @typedef {import('../types.js').Terrain} Terrain
 * @typedef {import('../palette.js').Colour} Colour
 * @typedef {{canvas: HTMLCanvasElement, column: number, row: number}} Picture And its first cell.
 */

const [FLOOR, SLOW, THICKET] = [[38, 50, 78], [96, 78, 52], [44, 100, 70]];
const [WALL, GLASS, WATER] = [[132, 145, 174], [116, 190, 214], [38, 84, 158]];

/** @param {Terrain} terrain It is coloured by what it does, so a builder's own need no colours. */
export function terrainColour({key, speed, light}) {
  if (speed > 0) return light < 1 ? THICKET : mix(SLOW, FLOOR, Math.min(speed, 1) ** 2);
  return light === 0 ? WALL : key === 'glass' ? GLASS : WATER;
}

export class GroundImage {
  /** @param {Ground} ground */
  constructor(ground) {
    this.ground = ground;
    this.cells = atob(ground.cells);
    this.colours = ground.terrains.map((terrain) => [...terrainColour(terrain), 255]);
    const used = new Set();
    this.whole = this.paint(0, 0, ground.columns, ground.rows, (index) => {
      used.add(this.cells.charCodeAt(index));
      return true;
    });
    this.terrains = ground.terrains.filter((terrain, number) => used.has(number));
  }

  /**
   * @param {number} column
   * @param {number} row
   * @param {number} width
   * @param {number} height
   * @param {(index: number) => boolean} shown
   * @returns {Picture}
   */
  paint(column, row, width, height, shown) {
    const image = new ImageData(width, height);
    for (let y = 0; y < height; ++y) {
      for (let x = 0; x < width; ++x) {
        const index = (row + y) * this.ground.columns + column + x;
        const colour = shown(index) && this.colours[this.cells.charCodeAt(index)];
        if (colour) image.data.set(colour, 4 * (y * width + x));
      }
    }
    const canvas = Object.assign(document.createElement('canvas'), {width, height});
    /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d')).putImageData(image, 0, 0);
    return {canvas, column, row};
  }

  /** @param {Set<number>} indexes The other cells are left clear. */
  part(indexes) {
    if (indexes.size === 0) return undefined;
    const columns = [...indexes].map((index) => index % this.ground.columns);
    const rows = [...indexes].map((index) => Math.floor(index / this.ground.columns));
    const [column, row] = [Math.min(...columns), Math.min(...rows)];
    return this.paint(column, row, Math.max(...columns) - column + 1, Math.max(...rows) - row + 1,
        (index) => indexes.has(index));
  }

  /** @param {import('../types.js').Point} point From metres to columns and rows. */
  toCells({x, y}) {
    const {cell, columns, rows} = this.ground;
    return {x: columns / 2 + x / cell, y: rows / 2 - y / cell};
  }

  /** @param {import('../types.js').Point} point In columns and rows. Undefined outside. */
  cellAt({x, y}) {
    const {cell, columns, rows, terrains} = this.ground;
    const [column, row] = [Math.floor(x), Math.floor(y)];
    if (column < 0 || column >= columns || row < 0 || row >= rows) return undefined;
    const index = row * columns + column;
    const centre = {x: (column + 0.5 - columns / 2) * cell, y: (rows / 2 - row - 0.5) * cell};
    return {column, row, index, centre, terrain: terrains[this.cells.charCodeAt(index)]};
  }
}
