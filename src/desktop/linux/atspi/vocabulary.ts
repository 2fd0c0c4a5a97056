/** The AT-SPI roles that the driver tells apart, by their numbers on the wire. */
export const ROLE = {
  alert: 2,
  checkBox: 7,
  checkMenuItem: 8,
  columnHeader: 10,
  comboBox: 11,
  dialog: 16,
  frame: 23,
  image: 27,
  internalFrame: 28,
  label: 29,
  list: 31,
  listItem: 32,
  menu: 33,
  menuBar: 34,
  menuItem: 35,
  pageTab: 37,
  panel: 39,
  passwordText: 40,
  pushButton: 43,
  radioButton: 44,
  radioMenuItem: 45,
  rootPane: 46,
  scrollBar: 48,
  scrollPane: 49,
  slider: 51,
  spinButton: 52,
  statusBar: 54,
  table: 55,
  tableCell: 56,
  terminal: 60,
  text: 61,
  toggleButton: 62,
  toolBar: 63,
  tree: 65,
  treeTable: 66,
  viewport: 68,
  paragraph: 73,
  entry: 79,
  heading: 83,
  section: 85,
  link: 88,
  tableRow: 90,
  treeItem: 91,
  documentText: 94,
  documentWeb: 95,
  listBox: 98,
  notification: 101,
  static: 116,
  pushButtonMenu: 129,
  switch: 130,
} as const;

export const ANY_ROLE: readonly number[] = Array.from({ length: 160 }, (_, role) => role);

/** AT-SPI states, by their positions in a state set. */
export const STATE = {
  active: 1,
  busy: 3,
  checked: 4,
  defunct: 6,
  editable: 7,
  enabled: 8,
  expanded: 10,
  focusable: 11,
  focused: 12,
  modal: 16,
  multiLine: 17,
  pressed: 20,
  selectable: 22,
  selected: 23,
  sensitive: 24,
  showing: 25,
  vertical: 29,
  visible: 30,
  managesDescendants: 31,
  required: 33,
  hasPopup: 42,
  readOnly: 43,
} as const;

export type State = keyof typeof STATE;

export class States {
  readonly #words: number[];

  constructor(words: number[]) {
    this.#words = words;
  }

  has(state: State): boolean {
    return (this.#words[STATE[state] >> 5] >> (STATE[state] & 31) & 1) === 1;
  }
}

/** Roles or states as the bit set that AT-SPI takes. */
export function bitSet(positions: readonly number[]): number[] {
  const words = [0, 0, 0, 0, 0];
  for (const position of positions) words[position >> 5] |= 1 << (position & 31);
  return words;
}
