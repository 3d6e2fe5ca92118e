// Plays an HLS playlist whose pieces the server may still have to make.

/** How far ahead to fetch. Each piece costs the server a conversion, so a paused video asks for little. */
const PLAYING_S = 20;
const PAUSED_S = 3;
const PATIENCE_MS = 600_000; // the server ends the wait itself, and says why
const STALLED_MS = 2000;
const FOLLOW_MS = 100;
/** The timestamp that reelrank/media/pieces.py gives to the start of the clock. */
const CLOCK_ZERO = { baseTime: 10 * 90_000, timescale: 90_000, trackId: -1 };

/** Safari has its own player, which alone works on older iPhones and with AirPlay. */
const playsNatively = (video) => video.canPlayType("application/vnd.apple.mpegurl") && ("webkitShowPlaybackTargetPicker" in video || !window.MediaSource);

/** It ends with `signal`. `troubled(fatal)` is called when the server should be asked what is wrong. */
export function playPieces(video, address, signal, troubled) {
  if (playsNatively(video)) natively(video, address, signal, troubled);
  else withHlsJs(video, address, signal, troubled).catch(() => troubled(true));
}

/** While a video waits to play on, those that are only parked must not take its turn at the server. */
const isAnyStarved = () => [...document.querySelectorAll("video")].some((each) => !each.paused && each.readyState < each.HAVE_FUTURE_DATA);

function every(interval_ms, signal, action) {
  const timer = setInterval(action, interval_ms);
  signal.addEventListener("abort", () => clearInterval(timer));
}

function natively(video, address, signal, troubled) {
  video.src = address;
  every(STALLED_MS, signal, () => !video.paused && video.readyState < video.HAVE_FUTURE_DATA && troubled(false));
}

async function withHlsJs(video, address, signal, troubled) {
  const { default: Hls } = await import("../../vendor/hls/hls.light.min.js");
  if (signal.aborted) return;
  const retry = { maxNumRetry: 3, retryDelayMs: 500, maxRetryDelayMs: 2000 };
  const patient = { default: { maxTimeToFirstByteMs: PATIENCE_MS, maxLoadTimeMs: PATIENCE_MS, timeoutRetry: null, errorRetry: retry } };
  const hls = new Hls({
    autoStartLoad: false,
    enableWorker: false, // it would be a blob, which the content security policy forbids
    backBufferLength: 60,
    maxFragLookUpTolerance: 0, // or a seek to the end of one piece would land on the next
    fragLoadPolicy: patient,
    manifestLoadPolicy: patient,
  });
  signal.addEventListener("abort", () => hls.destroy());
  let failed = false;
  video.addEventListener("sourcefailed", () => (failed = true), { signal });
  hls.on(Hls.Events.ERROR, (_, { fatal, details }) => (fatal || /^(frag|manifest|level)/.test(details)) && troubled(fatal));

  const fetchAhead = () => (hls.config.maxBufferLength = hls.config.maxMaxBufferLength = video.paused ? PAUSED_S : PLAYING_S);
  for (const type of ["play", "pause"]) video.addEventListener(type, fetchAhead, { signal });
  fetchAhead();

  /** Where fetching was told to start, or null while it rests. */
  let from = null;
  function follow() {
    const unwanted = video.paused && (isAnyStarved() || (video.preload === "none" && !video.readyState));
    if (failed || unwanted) {
      if (from !== null) hls.stopLoad();
      from = null;
    } else if (from === null || (!video.readyState && video.currentTime !== from)) hls.startLoad((from = video.currentTime), true);
  }
  hls.once(Hls.Events.MANIFEST_PARSED, () => {
    // hls.js has no setting for this. It would take the time at which the first frame is decoded for
    // the time at which it is shown, and so run some frames ahead of the clock.
    hls.streamController.initPTS[0] = { ...CLOCK_ZERO };
    // Until the first piece is there, an element takes a new time without any event.
    every(FOLLOW_MS, signal, follow);
    video.addEventListener("play", follow, { signal }); // timers are slow in a hidden tab
    follow();
  });

  const { playbackRate, paused } = video;
  hls.loadSource(address);
  hls.attachMedia(video);
  video.playbackRate = playbackRate;
  if (!paused) video.play().catch(() => {});
}
