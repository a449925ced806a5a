/** Packs a script into a link, and unpacks it. */

import { type Bytes, fromLatin1Text, toLatin1Text } from "./encoding.js";
import { type Fields, type Saved, fromFields, toFields } from "./saved.js";
import { LARGEST_SCRIPT } from "./script.js";

/** Links must open in every later release: a new layout needs a new prefix. */
const LINK_PREFIX = "#v1=";

/** The fragment of a share link: JSON, deflated, in base64url. Browsers send it to no server. */
export async function toFragment(saved: Saved): Promise<string> {
  const packed = new Blob([JSON.stringify(toFields(saved))])
    .stream()
    .pipeThrough(new CompressionStream("deflate"));
  const base64 = btoa(toLatin1Text(new Uint8Array(await new Response(packed).arrayBuffer())));
  return LINK_PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** The script in a fragment, if it is a share link. It throws if the link is damaged. */
export async function fromFragment(fragment: string): Promise<Saved | undefined> {
  if (!fragment.startsWith(LINK_PREFIX)) return undefined;
  try {
    const base64 = fragment.slice(LINK_PREFIX.length).replaceAll("-", "+").replaceAll("_", "/");
    const json = new Blob([fromLatin1Text(atob(base64))])
      .stream()
      .pipeThrough(new DecompressionStream("deflate"));
    return fromFields(JSON.parse(await textOf(json, 2 * LARGEST_SCRIPT)) as Fields);
  } catch (cause) {
    throw new Error("This link is damaged or cut short, so its script cannot be opened.", {
      cause,
    });
  }
}

/** The limit on its `size` stops a short link from unpacking to more than the page can hold. */
async function textOf(stream: ReadableStream<Bytes>, size: number): Promise<string> {
  const chunks: Bytes[] = [];
  const write = (chunk: Bytes) => {
    size -= chunk.length;
    if (size < 0) throw new RangeError("too large");
    chunks.push(chunk);
  };
  await stream.pipeTo(new WritableStream({ write }));
  return new Blob(chunks).text();
}
