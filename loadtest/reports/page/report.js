// Renders the JSON in #report: a BenchReport of load.proto, or for `umwelt load` one Benchmark.
// A string only ever becomes a text node or an attribute's value, never markup.
export {};

/**
 * @typedef {Record<string, number>} Counts
 * @typedef {Counts & {server?: Counts}} LoadSample
 * @typedef {{share: number, ms: number}} Quantile
 * @typedef {{scenario: string, problems: string[], samples: LoadSample[], quantiles: Quantile[],
 *   delivery_quantiles: Quantile[]}} LoadReport
 * @typedef {{name: string, value: number | string, unit: string, goal: string, missed: boolean}}
 *   Figure A value that is not finite is a string.
 * @typedef {{title: string, skipped: string, failure: string, arguments: string, figures: Figure[],
 *   runs: {label: string, load: LoadReport}[]}} Benchmark
 * @typedef {{hardware: string, benchmarks: Benchmark[]}} BenchReport
 * @typedef {{label: string, data: {x: number, y: number}[]}} Series
 */

const Chart = /** @type {any} */ (window).Chart;

// Colour-blind readers can tell these apart.
const COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00'];

/**
 * Chart.js measures a canvas, so the charts are drawn once the page is in the document.
 * @type {{canvas: HTMLElement, title: string, config: object}[]}
 */
const charts = [];

/**
 * @param {string} selector A tag and its classes: "td.number".
 * @param {...(Node | string)} children
 */
function element(selector, ...children) {
  const [tag, ...classes] = selector.split('.');
  const made = document.createElement(tag);
  if (classes.length > 0) made.classList.add(...classes);
  made.append(...children);
  return made;
}

/**
 * As Rounded in text_report.h.
 * @param {number} value
 */
function rounded(value) {
  if (!Number.isFinite(value)) return 'none';
  const size = Math.abs(value);
  if (size < 100 && !Number.isInteger(value)) return value.toFixed(size < 10 ? 2 : 1);
  return Math.round(value).toLocaleString('en-US');
}

/**
 * @param {string} title
 * @param {object} config For Chart.js.
 */
function plot(title, config) {
  const canvas = element('canvas');
  charts.push({canvas, title, config});
  return element('figure', element('figcaption', title), element('div.plot', canvas));
}

/**
 * Series that are always zero are left out, and if none is left, so is the plot.
 * @param {string} title
 * @param {Series[]} series
 * @param {object} xAxis
 */
function linePlot(title, series, xAxis) {
  const datasets = series.filter(({data}) => data.some(({y}) => y > 0)).map((each, i) => ({
    ...each,
    borderColor: COLOURS[i % COLOURS.length],
    backgroundColor: COLOURS[i % COLOURS.length],
    borderWidth: 1.8,
    pointRadius: each.data.length === 1 ? 3 : 0,
  }));
  if (datasets.length === 0) return '';
  return plot(title, {
    type: 'line',
    data: {datasets},
    options: {
      parsing: false,
      interaction: {mode: 'nearest', intersect: false},
      scales: {x: {type: 'linear', min: 0, ...xAxis}, y: {beginAtZero: true}},
      plugins: {
        // A long run keeps the extremes within each pixel, so no spike is smoothed away.
        decimation: {enabled: true, algorithm: 'min-max'},
        legend: {display: datasets[0].label !== '', labels: {boxWidth: 14, boxHeight: 2}},
      },
    },
  });
}

/**
 * Each further nine gets as much room as the one before, since the tail is what matters.
 * @param {number} share
 */
function nines(share) {
  return share < 1 ? -Math.log10(1 - share) : 4;
}

/**
 * @param {string} title
 * @param {[string, Quantile[]][]} curves Each with its label.
 */
function percentilePlot(title, curves) {
  const ticks = [0.5, 0.9, 0.99, 0.999, 1].map((share) => (
    {value: nines(share), label: share < 1 ? `${share * 1000 / 10}%` : 'longest'}));
  const series = curves.map(([label, quantiles]) => (
    {label, data: quantiles.map(({share, ms}) => ({x: nines(share), y: ms}))}));
  return linePlot(title, series, {
    afterTickToLabelConversion: (/** @type {{ticks: object[]}} */ axis) => {
      axis.ticks = ticks;
    },
  });
}

/**
 * @param {LoadSample} sample
 * @param {string} field Of the sample, or of its `server`.
 */
function valueOf(sample, field) {
  return Number(field in sample ? sample[field] : sample.server && sample.server[field]) || 0;
}

/** @param {LoadReport} run */
function plotsOf(run) {
  /**
   * @param {string} title
   * @param {Record<string, string>} labels By field.
   */
  const overTime = (title, labels) => linePlot(title,
    Object.entries(labels).map(([field, label]) => (
      {label, data: run.samples.map((sample) => ({x: sample.second, y: valueOf(sample, field)}))})),
    {ticks: {precision: 0, callback: (/** @type {number} */ second) => `${rounded(second)} s`}});
  const [answer, delivery] = run.scenario === 'field' ? ['echo', 'neighbour'] : ['result', 'line'];
  return element('div.plots',
    overTime('Latency, ms',
      {p50_ms: `${answer}, p50`, p99_ms: `${answer}, p99`, delivery_p99_ms: `${delivery}, p99`}),
    percentilePlot('Latency by percentile, ms',
      [[answer, run.quantiles], [delivery, run.delivery_quantiles]]),
    overTime('Commands a second', {commands: 'sent', results: 'answered', waiting: 'waiting'}),
    overTime('Received in a second', {percepts: 'percepts', frames: 'frames'}),
    overTime('Places with a player', {places_occupied: ''}),
    overTime('Server CPU, cores', {cpu_seconds: ''}),
    overTime('Server memory, MB', {resident_mb: ''}),
    overTime('Beats a second', {beats: 'run', beats_on_time: 'on time', beats_shed: 'shed'}),
    overTime('Creatures', {creatures: 'alive', brain_cycles: 'brain cycles a second'}),
    overTime('Messages between nodes, a second', {peer_messages: ''}));
}

/**
 * The runs of a crowd, side by side.
 * @param {Benchmark} benchmark
 */
function comparisonOf(benchmark) {
  const runs = benchmark.runs.filter(({load}) => load.scenario === 'crowd');
  if (runs.length === 0) return '';
  const costs = runs.map(({load}) => {
    const sum = (/** @type {string} */ field) => (
      load.samples.reduce((total, sample) => total + valueOf(sample, field), 0));
    return 1e6 * sum('cpu_seconds') / sum('deliveries');
  });
  return element('div.plots',
    plot('Server CPU per delivery, us', {
      type: 'bar',
      data: {
        labels: runs.map(({label}, i) => `${label}: ${rounded(costs[i])}`),
        datasets: [{data: costs, backgroundColor: COLOURS, maxBarThickness: 24}],
      },
      options: {indexAxis: 'y', plugins: {legend: {display: false}}},
    }),
    percentilePlot('Line to listener, ms',
      runs.map(({label, load}) => [label, load.delivery_quantiles])));
}

/** @param {Figure[]} figures */
function tableOf(figures) {
  return element('table', ...figures.map(({name, value, unit, goal, missed}) => element('tr',
    element('td', name),
    element('td.number', rounded(Number(value))),
    element('td', unit),
    element(missed ? 'td.miss' : 'td.holds', goal && `${missed ? 'missed' : 'holds'}: ${goal}`))));
}

/** @param {LoadReport} run */
function problemsOf(run) {
  return run.problems.map((problem) => element('p.miss', problem));
}

/** @param {Benchmark} benchmark */
function verdictOn({failure, skipped, figures}) {
  if (failure) return element('td.miss', 'failed');
  if (figures.some(({missed}) => missed)) return element('td.miss', 'misses a goal');
  if (!skipped) return element('td.holds', 'holds');
  return element('td.dim', figures.length === 0 ? 'skipped' : 'partly skipped');
}

/**
 * @param {Benchmark} benchmark
 * @param {number} number
 */
function sectionOf(benchmark, number) {
  const {title, skipped, failure, figures, runs} = benchmark;
  return element('section',
    Object.assign(element('h2', title), {id: `b${number}`}),
    element('p.dim', `./dev bench ${benchmark.arguments}`),
    skipped && element('p.dim', `Skipped: ${skipped}`),
    failure && element('p.miss', `Failed: ${failure}`),
    tableOf(figures),
    comparisonOf(benchmark),
    ...runs.map(({label, load}) => Object.assign(
      element('details', element('summary', label), ...problemsOf(load), plotsOf(load)),
      {open: runs.length === 1 || load.problems.length > 0})));
}

/** @param {BenchReport} report */
function benchPage({hardware, benchmarks}) {
  const contents = benchmarks.map((benchmark, number) => element('tr',
    element('td', Object.assign(element('a', benchmark.title), {href: `#b${number}`})),
    verdictOn(benchmark)));
  return [element('p.dim', `${hardware}, shared by the servers and the bots`),
    element('table', ...contents), ...benchmarks.map(sectionOf)];
}

/** @param {Benchmark} report */
function loadPage({runs: [{load}], figures}) {
  return [...problemsOf(load), plotsOf(load), tableOf(figures)];
}

const data = /** @type {HTMLElement} */ (document.getElementById('report'));
/** @type {BenchReport | Benchmark} */
const report = JSON.parse(data.textContent || '');
document.title = 'benchmarks' in report ? 'Umwelt\'s benchmarks' : report.title;
document.body.append(element('h1', document.title),
  ...'benchmarks' in report ? benchPage(report) : loadPage(report));

Object.assign(Chart.defaults,
  {animation: false, maintainAspectRatio: false, color: '#777', borderColor: '#8884'});
for (const {canvas, title, config} of charts) {
  const chart = new Chart(canvas, config);
  const valueAxis = chart.scales[chart.options.indexAxis === 'y' ? 'x' : 'y'];
  canvas.setAttribute('role', 'img');
  canvas.setAttribute('aria-label', `${title}, on a scale up to ${rounded(valueAxis.max)}`);
}
