// The contract, in the toolkits that are too heavy for the ordinary suite.
import { GTK4_EXCEPTIONS, nativeSubject } from "../contract/linux_subjects.ts";
import { contractSuite } from "../contract/suite.ts";
import { gtk4Suite } from "../native/gtk4.ts";
import { ON_DESKTOP } from "../support/desktop.ts";
import { newGtkCommand } from "./new_gtk.ts";

contractSuite(
  "GTK 4.22",
  () => nativeSubject((desktop) => desktop.openCommand(newGtkCommand("form_gtk4")), GTK4_EXCEPTIONS),
  ON_DESKTOP,
);

gtk4Suite("4.22", newGtkCommand("widgets_gtk4"));

contractSuite(
  "LibreOffice",
  () =>
    nativeSubject((desktop) => desktop.openApp("form_libreoffice", `${desktop.env.HOTDESK_SANDBOX}/profile`), {
      skip: {
        "type puts several lines": "a field of several lines in such a dialog shows nothing to accessibility",
        drag: "such a dialog has nothing to drag",
        scroll: "such a dialog does not scroll",
      },
    }),
  ON_DESKTOP,
);
