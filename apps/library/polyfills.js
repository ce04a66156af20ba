/** What the sources may use, by `lib` in tsconfig.json, and Node 20 lacks. */
import "core-js/es/iterator/index.js";
import "core-js/es/map/group-by.js";
import "core-js/es/object/group-by.js";
import "core-js/es/promise/with-resolvers.js";
import "core-js/es/set/index.js";
