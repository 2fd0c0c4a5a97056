// How apps answer accessibility messages, faults included. An app's `engine` is "webkit", "chromium" or absent.
import { contains } from "../../../src/desktop/input.ts";
import abi from "../abi.json" with { type: "json" };
import { Native } from "./native.ts";
import { Node, node } from "./scene.ts";

const K = abi.constants;
/** WebKit queues what it is asked to do, and answers at once. */
const QUEUE_MS = 10;
const FIELDS = ["AXTextField", "AXTextArea", "AXComboBox", "AXIncrementor", "AXSlider"];
const PRESSABLE = ["AXButton", "AXCheckBox", "AXRadioButton", "AXLink", "AXMenuItem", "AXPopUpButton"];
const SEARCH_KEYS = {
  AXAnyTypeSearchKey: [],
  AXControlSearchKey: ["AXButton", "AXPopUpButton", "AXRadioButton", "AXSlider", "AXIncrementor"],
  AXButtonSearchKey: ["AXButton"],
  AXCheckBoxSearchKey: ["AXCheckBox"],
  AXTextFieldSearchKey: ["AXTextField", "AXTextArea", "AXComboBox"],
  AXLinkSearchKey: ["AXLink"],
  AXStaticTextSearchKey: ["AXStaticText"],
  AXFrameSearchKey: ["AXWebArea"],
  AXKeyboardFocusableSearchKey: [],
};

/** An error code, as opposed to a value. */
class Failure {
  constructor(readonly code, readonly isStuck = false) {}
}

/** CFHash of an element: its pid, a tag, and the ELF hash of its 8-byte number. Numbers 4,095 apart tend to share one. */
function hashOf(pid, id) {
  const step = (hash, byte) => {
    const sum = (hash << 4) + byte;
    return (sum ^ (sum & 0xf0000000) >>> 24) & 0x0fffffff;
  };
  return pid + 0x636f636f + new Uint8Array(BigUint64Array.of(BigInt(id)).buffer).reduce(step, 0);
}

export function press(target) {
  if (target.AXEnabled === false) return;
  if (target.AXRole === "AXCheckBox") setValue(target, 1 - target.AXValue);
  if (target.parent.AXRole === "AXList") target.AXSelected = true;
  if (target.options) openMenu(target);
  target.onPress?.();
}

function isPressable({ AXRole, parent, onPress }) {
  return PRESSABLE.includes(AXRole) || (parent.AXRole === "AXList" && !parent.AXSubrole) || onPress !== undefined;
}

export function setValue(target, value) {
  target.AXValue = value;
  target.onValue?.(value);
}

/** A page's pop-up opens a menu that is not under it in the tree. */
function openMenu(popUp) {
  popUp.window.openMenu = popUp;
  if (popUp.page) return void (popUp.AXExpanded = true);
  const items = popUp.options.map((AXTitle) => node("AXMenuItem", { AXTitle, onPress: () => choose(popUp, AXTitle) }));
  popUp.append(node("AXMenu", {}, items));
}

/** As Chromium's own test expectations have it: a closed `<select>` shows only its chosen option. */
function chromiumOptions(select) {
  if (select.children.length === 0) select.append(...select.options.map((AXValue) => node("AXMenuItem", { AXValue })));
  return select.children.filter(({ AXValue }) => select.AXExpanded || AXValue === select.AXValue);
}

export function choose(popUp, option) {
  if (option) setValue(popUp, option);
  popUp.window.openMenu = undefined;
  if (popUp.page) popUp.AXExpanded = false;
  else popUp.children[0].remove();
}

export function accessibilityHandlers(scene) {
  const [known, lastReads] = [new Map(), new Map()];

  function toNative(value) {
    if (Array.isArray(value)) return value.map(toNative);
    if (!(value instanceof Node)) return value;
    known.set(value.id, value);
    const pid = value.app?.pid ?? 1;
    return new Native("element", [pid, value.id, value.id && hashOf(pid, value.id), 0]);
  }

  function send(call, { numbers: [pid, id] }, name, answer) {
    const app = scene.processes.get(pid)?.app;
    const target = pid === 0 ? scene : id === 0 ? app : known.get(id);
    if (app && !target) return new Failure(K.kAXErrorInvalidUIElement);
    scene.messages.push({ call, target, name });
    scene.onMessage?.({ call, target, name });
    if (!scene.isTrusted) return new Failure(K.kAXErrorAPIDisabled);
    if (pid === 0) return answer(target);
    if (!app || app.unansweredMessages-- > 0) return new Failure(K.kAXErrorCannotComplete);
    if (app.isStuck || target.isStuck) return new Failure(K.kAXErrorCannotComplete, true);
    if (target.refusesWith?.[call]) return new Failure(target.refusesWith[call]);
    const isHidden = scene.isLocked && target !== app;
    return target.app && !isHidden ? answer(target) : new Failure(K.kAXErrorInvalidUIElement);
  }

  const message = (call, answer) => (element, name, ...parameters) => {
    const reply = send(call, element, name, (target) => answer(target, name, ...parameters));
    return reply instanceof Failure ? [reply.code, undefined, +reply.isStuck] : [0, toNative(reply), 0];
  };

  /** Chromium updates no tree that is out of sight, unless a flag has told it to. */
  function isFrozen({ app, window, page }) {
    return !!page && app.engine === "chromium" && scene.isHidden(window) &&
      (window.AXMinimized || !scene.processes.get(app.pid).argv.includes("--disable-backgrounding-occluded-windows"));
  }

  function read(target, name, most) {
    const lastRead = lastReads.get(target) ?? lastReads.set(target, {}).get(target);
    return isFrozen(target) && name in lastRead ? lastRead[name] : lastRead[name] = readAfresh(target, name, most);
  }

  function readAfresh(target, name, most = Infinity) {
    if (target === scene) {
      // For Chromium it has no value, or names the app that was in front before.
      const named = scene.frontApp.engine === "chromium" ? scene.staleFocusedApp : scene.frontApp;
      return scene.hidesFocusedApp || name !== "AXFocusedApplication" ? undefined : named;
    }
    const { app, page } = target;
    if (target === app) {
      const onThisSpace = ({ number, space }) => number && scene.isShown(space);
      if (name === "AXWindows") {
        return scene.isLocked ? [] : scene.stack.filter((w) => w.parent === app && onThisSpace(w));
      }
      if (name === "AXFrontmost") return scene.frontApp === app;
      if (name === "AXMainWindow") return scene.stack.find((window) => window.parent === app);
      if (name === "AXFocusedWindow") return scene.focusedWindow(app);
      if (name === "AXFocusedUIElement") return scene.focusedWindow(app)?.focus;
    }
    if (name === "AXParent") return target.parent;
    // AppKit disables what needs a key window while the app has none.
    if (name === "AXEnabled" && target.needsKeyWindow && scene.frontApp !== app && !app.believesActive) return false;
    if (name === "AXRows") return target.children.filter((row) => row.AXRole === "AXRow");
    if (name === "AXVisibleRows") return target.children.filter((row) => row.AXRole === "AXRow" && !row.outOfView);
    if (name === "AXChildren") {
      // It makes up as many as it is asked for.
      if (Math.min(most, target.claimsChildren ?? 0) > 100_000) app.isStuck = true;
      if (target.options && page && app.engine === "chromium") return chromiumOptions(target);
      // WebKit wakes when it is first asked for a page.
      if (app.engine === "webkit" && target === target.window?.view) app.awakeAt ??= scene.now() + (app.wakeMs ?? 0);
      const isAsleep = app.engine === "chromium" ? !(scene.now() >= app.awakeAt) : scene.now() < app.awakeAt;
      return [...target.children, ...target.alsoChildren ?? []].filter((child) =>
        !child.page || (child.wasShown ||= !isFrozen(child) || !!page) && !isAsleep
      );
    }
    if (name === "AXPosition" && !target.hasNoPlace) {
      return new Native("axValue", [K.kAXValueTypeCGPoint, target.bounds.x, target.bounds.y]);
    }
    if (name === "AXSize") {
      return new Native("axValue", [K.kAXValueTypeCGSize, target.bounds.width, target.bounds.height]);
    }
    if (name === "AXFocused") return target.window?.focus === target;
    if (name === "AXURL") return target.AXURL && new Native("url", [], target.AXURL);
    if (name === "ChromeAXNodeId" && page && app.engine === "chromium") return String(target.id);
    if (name === "AXValue" && target.AXSubrole === "AXSecureTextField") return "•".repeat(target.AXValue?.length);
    return name === "AXValue" ? target.echo ?? target.AXValue : target[name];
  }

  function act(target, action, change) {
    scene.actions.push({ action, target });
    const lateMs = target.lateMs ?? (target.page && target.app.engine === "webkit" ? QUEUE_MS : 0);
    if (lateMs) scene.later(lateMs, change);
    else change();
    if (target.app?.activatesItself) scene.activate(target.app);
    return target.failsWith && new Failure(target.failsWith);
  }

  const isSettable = (target) => FIELDS.includes(target.AXRole) && !target.readOnly;

  function write(target, name, value) {
    const { app, window } = target;
    const change = (how) => act(target, name, how);
    if (name === "AXFrontmost") return change(() => app.ignoresFrontmost || scene.activateAll(app));
    if (name === "AXMain") return change(() => app.keepsKeyWindow || (app.keyWindow = target));
    if (name === "AXFocused") return change(() => target.refusesFocus || focus(target));
    if (name === "AXPosition" || name === "AXSize") {
      const [, a, b] = value.numbers;
      return change(() =>
        target.frame = { ...target.frame, ...name === "AXSize" ? { width: a, height: b } : { x: a, y: b } }
      );
    }
    if (name === "AXManualAccessibility" || name === "AXEnhancedUserInterface") return wake(app, name);
    if (name === "AXSelectedText") {
      const [, at, length] = target.AXSelectedTextRange?.numbers ?? [0, 0, 0];
      return change(() => target.AXValue = target.AXValue.slice(0, at) + value + target.AXValue.slice(at + length));
    }
    if (name !== "AXValue") return change(() => target[name] = value);
    if (!isSettable(target)) return new Failure(K.kAXErrorAttributeUnsupported);
    // Chromium takes a number for a range, and is left with no text to write.
    if (typeof value === "number" && target.page && app.engine === "chromium") {
      return change(() => setValue(target, ""));
    }
    if (target.echoes) return change(() => target.echo = value);
    // WebKit goes through the editor, and so writes wherever the selection is.
    const receiver = () => target.page && app.engine === "webkit" ? window.focus : target;
    return change(() => target.ignoresValues || (receiver() && setValue(receiver(), value)));
  }

  /** WebKit asks its browser to focus the window too. */
  function focus(target) {
    const { app, window, page } = target;
    window.focus = target;
    if (!page || app.engine !== "webkit") return;
    scene.raise(window);
    if (app.comesForwardOnFocus) scene.activate(app);
  }

  /** Each request restarts Chrome's wait, and its answer is an error all the same. */
  function wake(app, name) {
    if (name === "AXManualAccessibility" && !app.isElectron) return new Failure(K.kAXErrorAttributeUnsupported);
    act(app, name, () => Object.assign(app, { [name]: true, awakeAt: scene.now() + (app.wakeMs ?? 0) }));
    return app.isElectron ? undefined : new Failure(K.kAXErrorNotImplemented);
  }

  function perform(target, action) {
    if (action === "AXRaise") return act(target, action, () => scene.raise(target));
    if (action === "AXScrollToVisible" && target.page) {
      return act(target, action, () => target.outOfView && (target.outOfView = false, target.onShown?.()));
    }
    if (target.actions?.[action]) return act(target, action, target.actions[action]);
    if (action === "AXPress" && target.page && target.app.engine === "webkit" && target.AXRole === "AXTextField") {
      return act(target, action, () => target.refusesFocus || (target.window.focus = target));
    }
    if (action === "AXPress" && isPressable(target)) return act(target, action, () => target.app && press(target));
    return new Failure(K.kAXErrorActionUnsupported);
  }

  function query(target, name, parameter) {
    if (target.AXRole !== "AXWebArea" || target.hasNoQueries) {
      return new Failure(K.kAXErrorParameterizedAttributeUnsupported);
    }
    if (name === "AXTextMarkerRangeForUIElement") return new Native("textRange", [parameter.numbers[1]]);
    if (name === "AXStringForTextMarkerRange") return markedText(known.get(parameter.numbers[0]), target.app.engine);
    const { AXSearchKey: keys, AXResultsLimit: limit } = parameter;
    const roles = keys.flatMap((key) => SEARCH_KEYS[key]);
    const isMatch = (found) =>
      keys.includes("AXAnyTypeSearchKey") || roles.includes(found.AXRole) ||
      (found.isFocusable && keys.includes("AXKeyboardFocusableSearchKey"));
    return target.descendants.filter(isMatch).slice(0, limit);
  }

  /** An app answers from its own windows alone. Later elements are drawn over earlier ones. */
  function hitTest(target, point) {
    if (target === scene) return scene.windowAt(point);
    const window = scene.stack.find(({ app, frame }) => app === target && contains(frame, point));
    return window?.descendants.findLast(({ bounds, ignoresMouse }) => !ignoresMouse && contains(bounds, point)) ??
      window;
  }

  const failed = new Native("axValue", [K.kAXValueTypeAXError, K.kAXErrorNoValue]);
  return {
    AXIsProcessTrusted: () => scene.isTrusted,
    AXIsProcessTrustedWithOptions: (
      { prompt },
    ) => (prompt && !scene.isTrusted && scene.prompts.push("Accessibility"), scene.isTrusted),
    // Apps number their elements from 0, so a search can come to a window: at its `earlyNumber`, here.
    _AXUIElementCreateWithRemoteToken(pid, id) {
      const window = scene.stack.find(({ owner, earlyNumber }) => owner.pid === pid && earlyNumber === id);
      const found = window ?? (known.get(id)?.app?.pid === pid && id > 0 ? known.get(id) : undefined);
      return found ? toNative(found) : new Native("element", [pid, -1, 0, 0]);
    },
    AXUIElementCopyAttributeValue: message(
      "read",
      (target, name) => read(target, name) ?? new Failure(K.kAXErrorNoValue),
    ),
    // Asking for the start of an empty list is an error.
    AXUIElementCopyAttributeValues: message("readFirst", (target, name, most, from) => {
      const first = read(target, name, most)?.slice(from, from + most);
      return first?.length ? first : new Failure(first ? K.kAXErrorIllegalArgument : K.kAXErrorAttributeUnsupported);
    }),
    AXUIElementCopyElementAtPosition: message(
      "hitTest",
      (target, x, y) => hitTest(target, { x, y }) ?? new Failure(K.kAXErrorNoValue),
    ),
    AXUIElementCopyActionNames: message(
      "actions",
      (target) => ["AXShowMenu", ...isPressable(target) ? ["AXPress"] : [], ...Object.keys(target.actions ?? {})],
    ),
    // A slot that failed holds an error or CFNull.
    AXUIElementCopyMultipleAttributeValues: message(
      "readMany",
      (target, names) => names.map((name, index) => read(target, name) ?? (index % 2 ? failed : null)),
    ),
    AXUIElementCopyParameterizedAttributeValue: message("query", query),
    AXUIElementIsAttributeSettable: message("isSettable", isSettable),
    AXUIElementSetAttributeValue: message("write", write),
    AXUIElementPerformAction: message("perform", perform),
    _AXUIElementGetWindow: message("windowNumber", (target) => target.window?.number ?? 0),
  };
}

/** It stops at frames, and Chromium's has no line breaks. */
function markedText(from, engine) {
  return from.children.map((child) => {
    if (child.AXRole === "AXStaticText") return child.AXValue;
    if (child.AXRole === "AXWebArea" || FIELDS.includes(child.AXRole)) return "\ufffc";
    const isBlock = engine === "webkit" && child.AXRole !== "AXLink";
    return (markedText(child, engine) || (child.AXTitle ?? "")) + (isBlock ? "\n" : "");
  }).join("");
}
