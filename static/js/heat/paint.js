// An attention map as colour: clear where the network hardly looked, then through red to yellow.

const FINER = 12;
const [coarse, fine] = [new OffscreenCanvas(1, 1), new OffscreenCanvas(1, 1)];
const [coarsePen, finePen] = [coarse, fine].map((canvas) => canvas.getContext("2d", { willReadFrequently: true }));

/** Colours run from a segment's median region to its strongest, so that its frames compare and half of them stays clear. */
export function rangeOf({ maps }) {
  const values = Uint8Array.from(maps.flat(2)).sort();
  return [values[values.length >> 1], values.at(-1)];
}

/** The weights are smoothed before they are coloured, which keeps the regions' squares from showing. */
export function paintHeat(pen, map, [lowest, highest], box) {
  const [across, down] = [map[0].length, map.length];
  const greys = map.flat().flatMap((value) => [(255 * (value - lowest)) / Math.max(highest - lowest, 8), 0, 0, 255]);
  Object.assign(coarse, { width: across, height: down });
  Object.assign(fine, { width: across * FINER, height: down * FINER });
  coarsePen.putImageData(new ImageData(Uint8ClampedArray.from(greys), across), 0, 0);
  finePen.imageSmoothingQuality = "high";
  finePen.drawImage(coarse, 0, 0, fine.width, fine.height);
  const image = finePen.getImageData(0, 0, fine.width, fine.height);
  const { data } = image;
  for (let at = 0; at < data.length; at += 4) {
    const heat = data[at] / 255;
    data.set([255, 255 * (2 * heat - 1) ** 2 * (heat > 0.5), 40 * (1 - heat), 190 * heat], at);
  }
  finePen.putImageData(image, 0, 0);
  pen.drawImage(fine, ...box);
}
