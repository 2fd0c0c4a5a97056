// Which toolkit a node is from, by the name that its app gives on the bus.

interface OfApp {
  peer: { toolkit: string };
}

export const isFirefox = ({ peer }: OfApp): boolean => peer.toolkit === "Gecko";
export const isBrowser = (node: OfApp): boolean => node.peer.toolkit === "Chromium" || isFirefox(node);
/** GTK 3, and LibreOffice through it, write the name in lower case. */
export const isGtk4 = ({ peer }: OfApp): boolean => peer.toolkit === "GTK";
export const isQt = ({ peer }: OfApp): boolean => peer.toolkit === "Qt";
