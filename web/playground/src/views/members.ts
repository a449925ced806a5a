/** The member list of an archive, or of several files opened together. */

import { byId, element } from "../dom.js";
import type { Listing } from "../worker/folder.js";

const list = byId("members", HTMLSelectElement);
const filter = byId("member-filter", HTMLInputElement);
let shown: { listing?: Listing; edited: string[]; selected: string } = { edited: [], selected: "" };

export function onMember(open: (name: string) => void, close: () => void): void {
  list.addEventListener("change", () => open(list.value));
  filter.addEventListener("input", fill);
  byId("close-folder").addEventListener("click", close);
}

export function showMembers(listing: Listing, edited: string[], selected: string): void {
  const earlier = shown;
  shown = { listing, edited, selected };
  if (listing !== earlier.listing) filter.value = "";
  byId("folder-name").textContent = listing.label.name;
  byId("folder").hidden = false;
  if (listing !== earlier.listing || edited.join("/") !== earlier.edited.join("/")) fill();
  list.value = selected;
}

export function hideMembers(): void {
  byId("folder").hidden = true;
}

function fill(): void {
  const { listing, edited, selected } = shown;
  const wanted = (listing?.members ?? []).filter(({ name }) =>
    name.toUpperCase().includes(filter.value.toUpperCase()),
  );
  const group = (title: string, scripts: boolean) => {
    const made = element("optgroup", "");
    for (const { name, isScript } of wanted)
      if (isScript === scripts)
        made.append(new Option(edited.includes(name) ? `● ${name}` : name, name));
    made.label = `${title} (${made.childElementCount})`;
    made.disabled = !scripts;
    return made.childElementCount > 0 ? [made] : [];
  };
  list.replaceChildren(...group("Scripts", true), ...group("Other files", false));
  list.value = selected;
}
