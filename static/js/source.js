// The one way to give a video element its picture.

/** `url` is an analysis's stream, or any MP4. */
export function load(video, url) {
  video.src = url;
}

export function unload(video) {
  video.removeAttribute("src");
  video.load();
}

/** The address that was loaded, or null. */
export const loaded = (video) => video.getAttribute("src");
