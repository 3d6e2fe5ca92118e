// What the panel's canvases share.

/** Clears a canvas and makes it as sharp as the screen. Drawing is then in CSS pixels. */
export function blank(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const [across, down] = [width, height].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  const pen = canvas.getContext("2d");
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  return { pen, width, height };
}

/** Where the picture lies in a player of this size, as [x, y, width, height]. Null while it shows no current frame. */
export function pictureBox(video, width, height) {
  // Until it is played or moved the player shows its poster, and while it seeks, the frame before.
  if (!video.videoWidth || video.seeking || !(video.currentTime || video.played.length)) return null;
  const scale = Math.min(width / video.videoWidth, height / video.videoHeight);
  const [across, down] = [video.videoWidth * scale, video.videoHeight * scale];
  return [(width - across) / 2, (height - down) / 2, across, down];
}

/** The theme's colours by the name of their variable. A canvas cannot resolve `light-dark()`, so an element does. */
export function readColours(host, names) {
  const probe = host.appendChild(document.createElement("i"));
  const colours = names.map((name) => {
    probe.style.color = `var(--${name})`;
    return [name, getComputedStyle(probe).color];
  });
  probe.remove();
  return Object.fromEntries(colours);
}
