// Adding files and folders to the library. They go one at a time.

import { byId, on, toast } from "./dom.js";
import { filesIn, Refusal, worthSending } from "./upload/asking.js";
import { discard, Transfer } from "./upload/transfer.js";

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const chosenCollection = () => byId("destination")?.value ?? "";

async function add(items, collection = chosenCollection()) {
  const readable = items.filter((item) => item.file);
  let wanted;
  try {
    wanted = await worthSending(byId("files").dataset.sort, readable);
  } catch (error) {
    return toast(error instanceof Refusal ? error.message : "The server cannot be reached. Nothing was added.", "bad");
  }
  for (const item of wanted) new Transfer(item, collection);
  const [skipped, unread] = [readable.length - wanted.length, items.length - readable.length];
  const summary = [
    skipped && `Skipped ${counted(skipped, "file")}: previews, hidden files and what is not video.`,
    unread && `Could not read ${counted(unread, "item")}, such as ${items.find((item) => !item.file).path}.`,
  ].filter(Boolean);
  if (summary.length || !wanted.length) summary.unshift(`Found ${counted(wanted.length, "video")}.`);
  byId("upload-summary").textContent = summary.join(" ");
}

/** An unfinished upload goes on into the collection that it was meant for. */
let meantFor;

function choose(input, collection) {
  meantFor = collection;
  byId(input).click();
}

on("click", "[data-choose-files]", (button) => choose("files", button.dataset.collection));
on("click", "[data-choose-folder]", () => choose("folder"));
on("change", "#files, #folder", (input) => {
  add([...input.files].map((file) => ({ file, path: file.webkitRelativePath || file.name })), meantFor);
  [input.value, meantFor] = ["", undefined];
});
on("click", "[data-discard]", async (button) => (await discard(button.dataset.discard)) && button.closest("li").remove());

addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  byId("drop").hidden = false;
});
addEventListener("dragleave", (event) => (byId("drop").hidden ||= !event.relatedTarget));
addEventListener("drop", async (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  byId("drop").hidden = true;
  // The items are gone after the first wait.
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  const dropped = items.map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const files = dropped.filter(({ entry }) => !entry?.isDirectory).map(({ file }) => ({ file, path: file.name }));
  add(files.concat(await filesIn(dropped.map(({ entry }) => entry).filter((entry) => entry?.isDirectory))));
});

addEventListener("beforeunload", (event) => {
  if (byId("uploads").querySelector(".sending")) event.preventDefault();
});
