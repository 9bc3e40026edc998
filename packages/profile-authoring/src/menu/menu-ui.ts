export interface MenuOption {
  readonly value: string;
  /** One line, with its controls escaped. */
  readonly label: string;
}

/** The dialogs that a host lends to the menu. Undefined means that the user cancelled. All text is safe to print. */
export interface MenuUi {
  /** `search` asks for a list that narrows as the user types, where the host has one. */
  select(title: string, options: readonly MenuOption[], search?: boolean): Promise<string | undefined>;
  input(title: string, initial: string): Promise<string | undefined>;
  /** Edits text of several lines. `text` is the user's own, unescaped. */
  edit(title: string, text: string): Promise<string | undefined>;
  confirm(question: string): Promise<boolean>;
  show(text: string, level: "info" | "error"): void;
}
