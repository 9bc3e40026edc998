export interface PassedOption {
  readonly name: string;
  readonly value: string;
  /** The positions of the one or two arguments that it is written in. */
  readonly positions: readonly number[];
}

/** Finds `--name value`, `--name=value`, `-n value` and `-nvalue` among an agent's arguments, up to its `--`. */
export function passedOptions(args: readonly string[], names: readonly string[]): PassedOption[] {
  const found: PassedOption[] = [];
  for (let at = 0; at < args.length && args[at] !== "--"; at++) {
    const [arg = "", next] = args.slice(at, at + 2);
    const name = names.find((each) => arg === each || arg.startsWith(each.length === 2 ? each : `${each}=`));
    if (name === undefined) continue;
    if (arg !== name) found.push({ name, value: arg.slice(name.length).replace(/^=/, ""), positions: [at] });
    else if (next !== undefined) found.push({ name, value: next, positions: [at, ++at] });
  }
  return found;
}

export function optionValues(args: readonly string[], names: readonly string[]): string[] {
  return passedOptions(args, names).map(({ value }) => value);
}

export function withoutOptions(args: readonly string[], options: readonly PassedOption[]): string[] {
  return args.filter((_, at) => !options.some(({ positions }) => positions.includes(at)));
}

/** Like `passedOptions`, for an option that also takes every plain word after its first value. */
export function passedLists(args: readonly string[], name: string): PassedOption[] {
  return passedOptions(args, [name]).map(({ value, positions }) => {
    const next = (positions[1] ?? args.length) + 1;
    const end = args.findIndex((arg, at) => at >= next && arg.startsWith("-"));
    const more = args.slice(next, end === -1 ? undefined : end);
    return {
      name,
      value: [value, ...more].join(),
      positions: [...positions, ...more.map((_, at) => next + at)],
    };
  });
}

/** The arguments that the agent may take for options, which are those before its `--`. */
export function beforeText(args: readonly string[]): string[] {
  const end = args.indexOf("--");
  return args.slice(0, end === -1 ? undefined : end);
}

/** The flags and subcommands among `names`, in the order given. `--flag=value` counts as `--flag`. */
export function passedFlags(args: readonly string[], names: readonly string[]): string[] {
  return beforeText(args)
    .map((arg) => arg.replace(/^(--[^=]+)=.*/s, "$1"))
    .filter((arg) => names.includes(arg));
}

/** The subcommands and operands: the plain words that are not the value of one of `options`. */
export function passedWords(args: readonly string[], options: readonly string[]): string[] {
  return beforeText(withoutOptions(args, passedOptions(args, options))).filter((arg) => !arg.startsWith("-"));
}
