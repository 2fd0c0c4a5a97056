import { ON_DESKTOP } from "../support/desktop.ts";
import { GTK4_EXCEPTIONS, nativeSubject } from "./linux_subjects.ts";
import { contractSuite } from "./suite.ts";

const form = (name, exceptions) => () => nativeSubject((desktop) => desktop.openApp(name), exceptions);

contractSuite("GTK 3", form("form", {}), ON_DESKTOP);
contractSuite("GTK 4.8", form("form_gtk4", GTK4_EXCEPTIONS), ON_DESKTOP);
contractSuite("Qt 5", form("form_qt", { needsForeground: ["select"] }), ON_DESKTOP);
