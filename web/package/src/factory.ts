/** For `require` and `<script>`, where the original is the factory function itself. */

import { GS2Compiler, load } from "./index.js";

export default Object.assign(GS2Compiler, { GS2Compiler, load, default: GS2Compiler });
