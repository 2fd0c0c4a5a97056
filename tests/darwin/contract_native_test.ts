import { contractSuite } from "../contract/suite.ts";
import { HAS_STAND_IN } from "./stand_in/mac.ts";
import { nativeSubject } from "./subjects.ts";

const exceptions = {
  needsForeground: ["select"],
  skip: { "scroll brings": "AppKit's controls have no action that scrolls to them" },
};

contractSuite("a native app on the macOS stand-in", () => nativeSubject(exceptions), { ignore: !HAS_STAND_IN });
