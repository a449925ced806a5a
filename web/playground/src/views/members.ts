/** The member list of an archive, or of several files opened together. */

import { byId, element } from "../dom.js";
import type { Member } from "../worker/open.js";

const list = byId("members", HTMLSelectElement);
const filter = byId("member-filter", HTMLInputElement);
let members: Member[] = [];

export function onMember(open: (name: string) => void, close: () => void): void {
  list.addEventListener("change", () => open(list.value));
  filter.addEventListener("input", () => fill(list.value));
  byId("close-folder").addEventListener("click", close);
}

export function showMembers(folder: string, all: Member[], selected = ""): void {
  members = all;
  filter.value = "";
  byId("folder-name").textContent = folder;
  byId("folder").hidden = false;
  fill(selected);
}

export function hideMembers(): void {
  byId("folder").hidden = true;
}

function fill(selected: string): void {
  const wanted = members.filter(({ name }) =>
    name.toUpperCase().includes(filter.value.toUpperCase()),
  );
  const group = (title: string, scripts: boolean) => {
    const made = element("optgroup", "");
    for (const { name, isScript } of wanted)
      if (isScript === scripts) made.append(new Option(name, name));
    made.label = `${title} (${made.childElementCount})`;
    made.disabled = !scripts;
    return made.childElementCount > 0 ? [made] : [];
  };
  list.replaceChildren(...group("Scripts", true), ...group("Other files", false));
  list.value = selected;
}
