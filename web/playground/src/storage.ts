/** Keeps a script across reloads, and packs one into a link. */

import type { Mode } from "#bytewright";
import { LARGEST_SCRIPT, type Script, fromLatin1Text, toLatin1Text } from "./script.js";

export interface Saved {
  script: Script;
  mode: Mode;
}

const DRAFT_KEY = "bytewright.draft";

/** Links must open in every later release: a new layout needs a new prefix. */
const LINK_PREFIX = "#v1=";

/** Reads a setting. Browsers may forbid storage, which is then the same as having none. */
export function recall(key: string): string | null {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

/** Stores a setting, and says whether the browser took it. */
export function remember(key: string, value: string): boolean {
  try {
    localStorage.setItem(key, value);
    return true;
  } catch {
    return false;
  }
}

export function saveDraft(saved: Saved): boolean {
  return remember(DRAFT_KEY, serialise(saved));
}

export function loadDraft(): Saved | undefined {
  try {
    return deserialise(recall(DRAFT_KEY) ?? "");
  } catch {
    return undefined;
  }
}

/** The fragment of a share link: JSON, deflated, in base64url. Browsers send it to no server. */
export async function toFragment(saved: Saved): Promise<string> {
  const packed = new Blob([serialise(saved)])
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
      .pipeThrough(new DecompressionStream("deflate"))
      .pipeThrough(atMost(2 * LARGEST_SCRIPT));
    return deserialise(await new Response(json).text());
  } catch (cause) {
    throw new Error("This link is damaged or cut short, so its script cannot be opened.", {
      cause,
    });
  }
}

/** Stops a short link from unpacking to more than the page can hold. */
function atMost(size: number): TransformStream<Uint8Array, Uint8Array> {
  return new TransformStream({
    transform(chunk, controller) {
      size -= chunk.length;
      if (size < 0) throw new RangeError("too large");
      controller.enqueue(chunk);
    },
  });
}

function serialise({ script: { content, ...script }, mode }: Saved): string {
  const body =
    typeof content === "string" ? { text: content } : { bytes: btoa(toLatin1Text(content)) };
  return JSON.stringify({ ...script, mode, ...body });
}

function deserialise(json: string): Saved {
  const { name, format, mode, latin1, text, bytes } = JSON.parse(json) as Record<string, unknown>;
  const content =
    typeof bytes === "string"
      ? fromLatin1Text(atob(bytes))
      : typeof text === "string"
        ? text
        : undefined;
  if (typeof name !== "string" || content === undefined) throw new TypeError("not a saved script");
  return {
    script: {
      name,
      format: format === "soulfu" ? format : "gs2",
      content,
      latin1: latin1 === true,
    },
    mode: mode === "compat" ? mode : "corrected",
  };
}
