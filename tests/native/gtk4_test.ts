import { appCommand } from "../support/desktop.ts";
import { gtk4Suite } from "./gtk4.ts";

gtk4Suite("4.8", appCommand("widgets_gtk4"));
