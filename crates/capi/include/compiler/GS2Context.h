// The path under which later versions of gs2-parser have this header. MIT OR Apache-2.0.

#include "../GS2Context.h"
