// The two runtimes, inside the page of benches/encoder.mjs.

const TIMINGS = 16;
/** The encoder reads a longer sample as even runs of at most this many keys, and takes their mean. */
const LONGEST_RUN = 64;

async function loadPeer() {
  const ort = await import("/ort/ort.wasm.min.mjs");
  ort.env.wasm.numThreads = 1;
  const session = await ort.InferenceSession.create("/built/encoder.onnx");
  return (features, runs, keys) => {
    const column = (at) => Int32Array.from({ length: runs * keys }, (_, key) => features[key * (TIMINGS + 2) + at]);
    const timings = Float32Array.from(features).filter((_, at) => at % (TIMINGS + 2) < TIMINGS);
    const feeds = {
      timings: new ort.Tensor(timings, [keys, runs, TIMINGS]),
      key: new ort.Tensor(column(TIMINGS), [keys, runs]),
      previous: new ort.Tensor(column(TIMINGS + 1), [keys, runs]),
    };
    return async () => Object.values(await session.run(feeds))[0].data;
  };
}

async function loadOurs(strokes) {
  const { default: start, Bench } = await import("/built/time_encoder.js");
  await start();
  return new Bench(...["key", "press", "release"].map((field) => strokes.map((stroke) => stroke[field])));
}

async function millisEach(work) {
  const start = performance.now();
  let calls = 0;
  for (; performance.now() - start < 100; calls++) await work();
  return (performance.now() - start) / calls;
}

/** For each shape, both runtimes' times in turns, and how far apart their embeddings are. */
export async function encode(strokes, shapes) {
  const [prepare, bench] = [await loadPeer(), await loadOurs(strokes)];
  const results = [];
  for (const [samples, keys] of shapes) {
    const parts = Math.ceil(keys / LONGEST_RUN);
    const [runs, length] = [samples * parts, keys / parts];
    const peer = prepare(bench.features(runs, length), runs, length);
    const ours = () => bench.embed(samples, keys);
    const times = [];
    for (let turn = 0; turn < 9; turn++) times.push([await millisEach(peer), await millisEach(ours)]);
    const [theirs, own] = [await peer(), bench.embed(runs, length)];
    const difference = Math.sqrt(
      own.reduce((sum, value, at) => sum + (value - theirs[at]) ** 2, 0) /
        own.reduce((sum, value) => sum + value ** 2, 0),
    );
    results.push({ samples, keys, times, difference });
  }
  return { results, features: [...bench.features(6, 50)] };
}

/** From nothing loaded to the embeddings of a gallery and a probe. The peer is spared the features and the score. */
export async function firstScore(runtime, strokes, features) {
  const start = performance.now();
  if (runtime === "peer") await (await loadPeer())(features, 6, 50)();
  else await (await import("/sdk/index.js")).score({ enrol: strokes.slice(0, 250), probe: strokes.slice(250, 300) });
  return performance.now() - start;
}
