// Reading JSON that another program wrote, where any field may be missing or of any type.
export type Fields = Record<string, unknown>;

export const textOf = (value: unknown): string | undefined => typeof value === "string" && value ? value : undefined;
export const fieldsOf = (value: unknown): Fields => typeof value === "object" && value ? value as Fields : {};
export const listOf = (value: unknown): Fields[] => Array.isArray(value) ? value.map(fieldsOf) : [];
