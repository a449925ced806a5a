/** Scripts to start from. */

import ember from "../examples/EMBER.SRC";
import miscompiled from "../examples/miscompiled.gs2";
import mistakes from "../examples/mistakes.gs2";
import shop from "../examples/shop.gs2";
import type { Script } from "./script.js";
import type { View } from "./worker/analyse.js";

export interface Example {
  title: string;
  detail: string;
  script: Script;
  /** The view that shows its point. */
  view: View;
}

export const EXAMPLES: [Example, ...Example[]] = [
  {
    title: "A shopkeeper",
    detail: "GS2: events, arrays and a loop",
    script: { name: "shop.gs2", format: "gs2", content: shop },
    view: "listing",
  },
  {
    title: "What the reference gets wrong",
    detail: "GS2: four functions that it miscompiles",
    script: { name: "miscompiled.gs2", format: "gs2", content: miscompiled },
    view: "differences",
  },
  {
    title: "Mistakes",
    detail: "GS2: errors that name the cause, with fixes",
    script: { name: "mistakes.gs2", format: "gs2", content: mistakes },
    view: "listing",
  },
  {
    title: "An ember",
    detail: "SoulFu: a particle script",
    script: { name: "EMBER.SRC", format: "soulfu", content: ember },
    view: "listing",
  },
];
