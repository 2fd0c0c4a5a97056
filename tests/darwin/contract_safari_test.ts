import { contractSuite } from "../contract/suite.ts";
import { HAS_STAND_IN } from "./stand_in/mac.ts";
import { browserSubject } from "./subjects.ts";

contractSuite("Safari on the macOS stand-in", () => browserSubject("Safari", { needsForeground: ["select"] }), {
  ignore: !HAS_STAND_IN,
});
